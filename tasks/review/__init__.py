"""This package handles human review: it hands out samples, imports verdicts, and applies them to a dataset."""
