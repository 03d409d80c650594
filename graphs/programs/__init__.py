"""These modules run a question's program on a graph, and work out what a reader who lacks part of it could guess."""
