"""This package runs the stages as Prefect flows and tasks, and holds no logic of the stages."""

import os

# Prefect's client reports its use from the moment it is imported, and only this package imports it.
os.environ.setdefault("DO_NOT_TRACK", "1")
