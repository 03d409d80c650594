"""This package turns encyclopedia articles and catalogue records into the entries of an open-domain corpus."""
