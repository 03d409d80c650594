"""This package serves the local page in which people read and review a dataset."""
