"""These modules weave photos into a corpus of invented facts."""
