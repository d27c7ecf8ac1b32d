"""What the views of another plugin's `Page` may ask. docs/web-api.md has an example."""

from ._desk import current_operator, current_workspace

__all__ = ["current_operator", "current_workspace"]
