"""Puts labelled posts through the real pipeline, as far as the judge."""

import time
from collections.abc import Sequence

import yaml
from attrs import evolve, frozen

from scout_core import (
    Arrival,
    Dossier,
    Evaluation,
    Query,
    Scan,
    Workspace,
    log,
    unstructure,
)

from . import PURPOSE
from ._folders import Example


@frozen
class Trial:
    """What one evaluator made of one project's examples."""

    project: str
    examples: Sequence[Example]
    evaluations: Sequence[Evaluation | None]
    """One for each example. None where it was postponed."""
    seconds: float
    model_calls: int


def run_trial(scratch: Workspace, dossier: Dossier, examples: Sequence[Example]) -> Trial:
    """Judge the examples, with whatever the workspace has learnt so far. Labels stay out of it."""
    project, store = dossier.project, scratch.store
    content = yaml.safe_dump(unstructure(dossier), encoding="utf-8")
    (scratch.root / "dossiers" / "project.yaml").write_bytes(content)
    # Two folders may use one id for different posts.
    posts = [evolve(each.post, id=f"{project}/{each.post.id}") for each in examples]
    arrivals = [Arrival(post, [project], PURPOSE, backfill=True) for post in posts]

    # The scan is never finished, since that is what writes digests and sends alerts.
    scan = Scan(scratch, purpose=PURPOSE)
    scan.begin()
    with store.transaction():
        store.add_posts(arrivals, scratch.now())
    started = time.perf_counter()
    scan.assess()
    seconds = time.perf_counter() - started
    for postponed in scan.postponed:
        log.warning("%s: %s", project, postponed.reason)

    latest = store.latest(Query(project=project, relevant_only=False))
    found = {(each.post.platform, each.post.id): each for each in latest}
    evaluations = [found.get((post.platform, post.id)) for post in posts]
    return Trial(project, examples, evaluations, seconds, scan.counts["model_calls"])
