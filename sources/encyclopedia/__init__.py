"""This package has a reader for each format of articles. `reading` is the way in."""
