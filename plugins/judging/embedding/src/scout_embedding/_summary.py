"""Lines for a scan's summary: a keyword with two senses, and posts that the model cannot read."""

import shlex
from collections import Counter
from collections.abc import Iterable, Iterator
from weakref import WeakSet

from scout_core import Dossier, Scan, Workspace, log
from scout_store_sql.api import sql_store

from . import EMBEDDER
from ._embedder import KeptEmbedder
from ._profile import text_hash
from ._profiles import Profiles, are_relevant
from ._sense_tables import SenseSamples

_FEWEST, _LEAST_SHARE = 5, 0.1
_WARNED = WeakSet[KeptEmbedder]()


def unread_languages(scan: Scan) -> list[str]:
    """A watch prints no summary, so it gets one warning instead."""
    embedder = scan.workspace.get(EMBEDDER, "embedding")
    if not isinstance(embedder, KeptEmbedder) or not (advice := embedder.language_advice()):
        return []
    if scan.purpose.is_continuous and embedder not in _WARNED:
        _WARNED.add(embedder)
        log.warning("%s", advice)
    return [advice]


def new_ambiguities(workspace: Workspace, dossiers: Iterable[Dossier]) -> list[str]:
    """Each keyword is announced once. This reads the verdicts, and so needs no model."""
    return [line for dossier in dossiers for line in _lines(workspace, dossier)]


def _lines(workspace: Workspace, dossier: Dossier) -> Iterator[str]:
    profiles = Profiles(workspace)
    row = profiles.sample_of(dossier)
    if not row or row.summarised == row.profile:
        return
    keywords = {digest: matched for _, _, digest, matched in row.hits}
    hits, known = profiles.of(dossier).hits, list(row.ambiguous or ())
    counts = Counter(
        (keyword, relevant)
        for hit, relevant in zip(hits, are_relevant(workspace, hits), strict=True)
        for keyword in keywords.get(text_hash(hit.post), ())
    )
    for keyword in sorted({keyword for keyword, _ in counts}.difference(known)):
        kept, dropped = counts[keyword, True], counts[keyword, False]
        if min(kept, dropped) >= _FEWEST and dropped >= _LEAST_SHARE * (kept + dropped):
            known.append(keyword)
            yield (
                f'"{keyword}" has more than one sense: {dropped:,} of {kept + dropped:,} recent '
                f"hits are about something else. To check: `{workspace.command} project senses "
                f"{shlex.quote(dossier.project)}`."
            )
    changes = {"id": row.id, "summarised": row.profile, "ambiguous": known}
    sql_store(workspace).db.update_many(SenseSamples, [changes])
