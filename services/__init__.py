"""This package talks to the outside world: files, S3, models and worker processes."""
