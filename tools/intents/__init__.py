"""Fits the weights that scout-intents ships. Run `python -m tools.intents --help`."""
