"""These are the jobs that look after a published dataset: audit, compare, export, roll back and clean up."""
