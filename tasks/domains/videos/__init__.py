"""The stages of the video domain, from tracks to worlds."""
