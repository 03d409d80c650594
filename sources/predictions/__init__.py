"""This package reads predictions that were made elsewhere, and the references that they are scored against."""
