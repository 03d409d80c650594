"""The stages that make corpus entries of ingested articles."""
