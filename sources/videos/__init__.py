"""This package has a reader for each format of timed descriptions, and takes frames from their videos."""
