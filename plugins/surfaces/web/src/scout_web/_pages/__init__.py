"""Each module has a blueprint, `pages`."""
