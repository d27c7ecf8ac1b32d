"""What a bundle's renderer is written with. docs/bundles.md has an example."""

from ._bundle import Bundle, Renderer
from ._redaction import Redaction

__all__ = ["Bundle", "Redaction", "Renderer"]
