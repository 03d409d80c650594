"""This package writes the files that reviewers work from: Label Studio tasks, and a sheet with its pages."""
