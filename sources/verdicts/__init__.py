"""This package reads the files of verdicts that reviewers hand back."""
