"""This module defines the types of the functions that a caller hands to the layers below it."""

from collections.abc import Callable

Save = Callable[[bytes, str], str]
"""Stores a picture, given its content and a suffix such as ".png", and gives the path that it is known by."""

Listener = Callable[[str, int, int], None]
"""Is told a step's name, how much of it is done, and how much there is."""
