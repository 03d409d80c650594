"""These stages put proven questions to models, and keep those that pass."""
