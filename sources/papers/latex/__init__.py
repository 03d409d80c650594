"""This package reads LaTeX without running it: it joins the files, expands the macros, and parses the result."""
