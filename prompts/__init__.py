"""This package holds all wording: the built-in grammar with its word lists, and the prompts for models."""
