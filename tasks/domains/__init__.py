"""This package holds the order of the stages, and a folder for each domain with the stages that are its own.

Every domain's folder has `pipeline.py`, which declares the domain, and a file for each of the stages that all domains
have: `source.py` reads, and then come `ingest.py`, `dedupe.py` and `graph.py`. `registry.py` lists the domains.
"""
