"""A preview and an estimate run a build in memory, and publish nothing."""
