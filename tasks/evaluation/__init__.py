"""This package holds the stages of an evaluation: choose the questions, ask the models, score the replies."""
