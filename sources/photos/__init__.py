"""The readers of annotated photos give the same typed records, and each photo must pass the same checks."""
