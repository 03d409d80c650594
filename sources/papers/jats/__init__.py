"""This package reads articles in JATS, the XML of most journals and of PubMed Central."""
