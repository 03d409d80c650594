"""The last stage makes a version of what the domains built, and tells the operator about it."""
