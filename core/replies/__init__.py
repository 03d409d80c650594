"""This package finds the answer in a model's reply. Exports copy it, so it uses only the standard library."""
