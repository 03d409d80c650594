"""These modules try the cheats on a question. A cheat is a way to answer it without the work that it asks for.

`scores.py` tries them all. A tie scores the chance of picking the right answer.
"""
