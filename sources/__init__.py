"""This package has a reader for each input format, and reads benchmarks, predictions and verdicts too."""
