"""The `paa` and `review` commands."""
