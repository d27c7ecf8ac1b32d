"""A replay's cost as PAA operating records."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import cast

from scout_core import Workspace

from . import _Hooks
from ._costs import Catalog, cost
from ._runs import Run
from ._summary import Json

_SHIPPED = {"task": "inbound_reply_surfacing", "declaration_version": 1, "scope": None}
"""The declaration that is in force where no plugin keeps track of them."""


def operating_records(workspace: Workspace, run: Run, catalog: Catalog) -> Iterator[Json]:
    """Make a record for each post and phase that called a model, so each can be priced again."""
    hooks = cast(_Hooks, workspace.hooks)
    mandates = {
        project: hooks.scout_mandate(workspace=workspace, project=project, at=run.started_at)
        for project in {pair.project for pair in run.pairs}
    }
    for pair in run.pairs:
        attempts = defaultdict(list)
        for charge in pair.candidate.charges:
            attempts[charge.phase, charge.model, charge.prompt_sha256].append(charge)
        for (phase, model, prompt), charges in attempts.items():
            spent = cost(charges, catalog)
            basis = "estimate:pricing-catalog" if model in catalog else "configured:model.price"
            price = {"currency": "USD", "amount": spent["estimated_usd"], "basis": basis}
            yield {
                "record_schema": "paa-operating-record/0.1.0-draft",
                "record_id": f"replay-{run.id}-{pair.evaluation_id}-{phase}",
                **(mandates[pair.project] or _SHIPPED),
                # The subject is the replay, so that this is never added to the post's real cost.
                "subject": {"kind": "run", "id": f"replay-{run.id}"},
                "worker": {"id": phase, "version": model, "configuration_ref": f"sha256:{prompt}"},
                "usage": {
                    "llm_calls": spent["calls"],
                    "input_tokens": spent["input_tokens"],
                    "output_tokens": spent["output_tokens"],
                    "cached_tokens": spent["cached_tokens"],
                },
                "price": None if price["amount"] is None else price,
                "timestamps": {
                    "started_at": _stamp(run.started_at),
                    "completed_at": _stamp(run.finished_at),
                    "recorded_at": _stamp(run.finished_at),
                },
                "source_references": [f"replay_runs:{run.id}", f"evaluations:{pair.evaluation_id}"],
            }


def _stamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
