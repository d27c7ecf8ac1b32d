"""The order in which a watch judges what is waiting."""

import time
from collections import defaultdict
from collections.abc import Sequence
from itertools import batched, zip_longest

from scout_core import Ranker, Scan, kinds
from scout_store_sql.api import SqlStore, waiting_sources

_BATCH = 128
_SECONDS = 1


def assess_some(scan: Scan, ids: Sequence[int]) -> None:
    """Judge for about a second, taking from each source in turn, and leave the rest waiting."""
    workspace = scan.workspace
    judge = workspace.get(kinds.JUDGE, workspace.config.relevance)
    # A judge on a budget must see the whole backlog, to spend on the best of it.
    if len(ids) <= _BATCH or isinstance(judge, Ranker):
        scan.assess(ids)
        return
    if isinstance(workspace.store, SqlStore):
        ids = _interleaved(workspace.store, ids)
    deadline = time.monotonic() + _SECONDS
    for some in batched(ids, _BATCH):
        scan.assess(some)
        if time.monotonic() > deadline:
            return


def _interleaved(store: SqlStore, ids: Sequence[int]) -> list[int]:
    sources = waiting_sources(store)
    queues = defaultdict(list)
    for id in ids:
        queues[sources.get(id)].append(id)
    return [id for turn in zip_longest(*queues.values()) for id in turn if id is not None]
