"""The public names of evidence. docs/bundles.md shows how they fit together."""

from ._bundle import Bundle, Renderer
from ._redaction import Redaction, Rule, redact

__all__ = ["Bundle", "Redaction", "Renderer", "Rule", "redact"]
