"""JSON Schemas and PAA declarations. Read them with `importlib.resources.files`."""
