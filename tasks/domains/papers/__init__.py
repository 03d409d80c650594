"""The stages of the paper domain take papers to worlds of their own tables, figures and text."""
