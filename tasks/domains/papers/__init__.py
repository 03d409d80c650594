"""The stages of the paper domain, from reading the sources to sampling questions."""
