"""This package turns captions into temporal scene graphs, and groups those into worlds."""
