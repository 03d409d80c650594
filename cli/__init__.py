"""This package holds the commands. They parse arguments and print; the work is done in the layers below."""
