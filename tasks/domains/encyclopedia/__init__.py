"""The stages of the encyclopedia domain take articles to the entries of one corpus."""
