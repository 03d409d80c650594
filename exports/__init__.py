"""This package writes a dataset in each output format, and holds the report, the review files and the viewer."""
