"""This package holds what Prefect runs, as jobs and plain functions that know nothing of Prefect.

Data flows through `domains`, `questions`, `judging`, `review` and `publishing`, in the order of `domains/pipeline.py`.
"""
