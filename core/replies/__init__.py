"""Finds the answer in a model's reply. Exported tasks carry these files, so they need only the standard library."""
