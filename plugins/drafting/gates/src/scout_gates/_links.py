"""Links: a reply may hold those of the dossier's resources, and no others."""

import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from scout_core import Dossier

URL = re.compile(r"(?i)(?:(?<![a-z])[a-z]{2,20}://|\bwww\.)\S+")
_CLOSERS = ".,;:!?)]}>\"'’”。"
_DEFAULT_PORTS = {"http": 80, "https": 443}


def canonical(url: str) -> tuple[object, ...] | None:
    """Two spellings of one address give one key. A malformed one, or credentials, give None."""
    try:
        parts = urlsplit(url.rstrip(_CLOSERS))
        port = parts.port or _DEFAULT_PORTS.get(parts.scheme)
    except ValueError:
        return None
    if "@" in parts.netloc:
        return None
    return parts.scheme, parts.hostname, port, parts.path.rstrip("/"), parts.query, parts.fragment


def unlisted_links(text: str, dossier: Dossier) -> Iterator[str]:
    if urls := URL.findall(text):
        listed = {canonical(resource.canonical_url) for resource in dossier.resources} - {None}
        yield from (url.rstrip(_CLOSERS) for url in urls if canonical(url) not in listed)
