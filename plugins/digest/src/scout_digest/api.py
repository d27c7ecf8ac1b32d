"""The public names of the digest, for renderers, notifiers and the web UI."""

from . import _wording as wording
from ._build import digest_of, notices
from ._records import Copy, Digest, Entry, Excerpt, Project, Renderer
from ._settings import DigestSettings

__all__ = [
    "Copy",
    "Digest",
    "DigestSettings",
    "Entry",
    "Excerpt",
    "Project",
    "Renderer",
    "digest_of",
    "notices",
    "wording",
]
