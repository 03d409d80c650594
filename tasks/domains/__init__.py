"""Each domain is one folder, with the stages that take its sources to worlds."""
