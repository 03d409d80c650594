"""This package has a panel of models write reference steps for questions that have no graph."""
