"""Readers of scientific papers. `reading` is the way in."""
