"""This package reads born-digital PDFs, and infers all structure from the positions of characters and lines."""
