"""This package has a reader for each format of annotated photos, and the checks that every photo must pass."""
