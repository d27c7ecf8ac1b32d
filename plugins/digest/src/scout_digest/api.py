"""The public names of the digest, for renderers and notifiers."""

from ._build import digest_of
from ._records import Copy, Digest, Entry, Excerpt, Project, Renderer

__all__ = ["Copy", "Digest", "Entry", "Excerpt", "Project", "Renderer", "digest_of"]
