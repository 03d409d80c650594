"""The stages of the natural domain take annotated or plain photos to worlds, or to one corpus."""
