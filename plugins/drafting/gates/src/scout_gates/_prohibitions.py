"""Finds what a dossier forbids, by phrases and by RE2 patterns, which run in linear time."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import re2  # type: ignore[import-untyped]

from scout_core import Dossier, Violation

from ._text import skeleton, visible


@lru_cache(maxsize=4096)
def _compiled(pattern: str) -> Any:
    options = re2.Options()
    options.log_errors = False
    return re2.compile(pattern, options)


def faults(dossier: Dossier) -> Iterator[str]:
    """Name the prohibitions that cannot work, as `path: problem`."""
    for index, prohibition in enumerate(dossier.prohibitions):
        if prohibition.regex:
            try:
                _compiled(prohibition.regex)
            except re2.error as error:
                yield (
                    f"prohibitions[{index}].regex: {error.args[0].decode(errors='replace')}. "
                    "Use RE2 syntax, which has no look-around and no back-references."
                )
        elif not skeleton(prohibition.phrase):
            yield f"prohibitions[{index}].phrase: it has no word in it; use a regex for symbols"


def check_prohibitions(text: str, dossier: Dossier) -> list[Violation]:
    """Return a violation for each of the dossier's prohibitions that the text breaks."""
    if not dossier.prohibitions:
        return []
    bare = skeleton(text)
    forms = (
        text.encode(errors="replace").decode(),
        visible(text).encode(errors="replace").decode(),
    )
    violations = []
    for prohibition in dossier.prohibitions:
        if prohibition.regex:
            matches = (_compiled(prohibition.regex).search(form) for form in forms)
            found = next((match[0] for match in matches if match), None)
        else:
            found = prohibition.phrase if skeleton(prohibition.phrase) in bare else None
        if found is not None:
            message = f"It breaks the prohibition {prohibition.id!r}."
            violations.append(Violation("prohibitions", message, found))
    return violations
