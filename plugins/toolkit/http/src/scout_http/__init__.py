"""The HTTP client that Scout's network plugins share. Its public names are in `api`."""
