"""These modules choose which programs to ask. Kinds that are drawn from the same parts share a sampler."""
