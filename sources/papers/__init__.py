"""This package has a reader for each format of scientific papers. `reading` is the way in."""
