"""Weaves photos into a corpus of invented facts."""
