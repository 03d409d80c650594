"""This package is the question engine, and turns each domain's items into graphs. It does no I/O and calls no model."""
