"""The stages of the video domain take tracks of captions to worlds of frames."""
