"""The public names of evidence. docs/integrator/extending.md says what they are for."""

from ._bundle import Bundle, Renderer, write_reference_bundle
from ._redaction import Redaction

__all__ = ["Bundle", "Redaction", "Renderer", "write_reference_bundle"]
