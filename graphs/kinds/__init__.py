"""These modules are the kinds of question. A module is found by its `KINDS`, so a new one needs no line here.

Its words come from the module of the same name in `prompts/kinds/`. The `by_` modules hold what the kinds share that
point at pictured things in one way: by the image's number, by a label in a table, or by a description.
"""
