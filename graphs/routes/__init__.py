"""These modules weave worlds of photos in which a look decides the route: text, look, text, look."""
