"""The results of a replay, and how they are stored."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Self

from attrs import asdict, frozen
from cattrs.preconf.json import make_converter
from rapidfuzz.distance import Levenshtein

from scout_core import Evaluation, ScoutError, Status, Workspace
from scout_llm.api import Call
from scout_store_sql.api import sql_store

from ._tables import ReplayCases, ReplayRuns

_JSON = make_converter()


@frozen
class Charge:
    """One model call. An amount that is not known is None."""

    phase: str
    model: str
    prompt_sha256: str
    input_tokens: int | None
    cached_tokens: int | None
    output_tokens: int | None
    usd: float | None

    @classmethod
    def of(cls, call: Call) -> Self:
        tokens = call.input_tokens, call.cached_tokens, call.output_tokens
        return cls(call.phase, call.model, call.template_sha256, *tokens, call.usd)


@frozen(kw_only=True)
class Attempt:
    """What the baseline, or the candidate, made of a post."""

    status: str
    """This is an evaluation's status, or `not_run`."""
    score: float = 0.0
    distance: float | None = None
    """This is the edit distance from the draft to the operator's correction, if there is one."""
    drafter: str = ""
    """The model that wrote the draft, or else the drafter's name."""
    prompt_sha256: str | None = None
    charges: tuple[Charge, ...] = ()

    @classmethod
    def of(cls, evaluation: Evaluation, correction: str | None, calls: Iterable[Call]) -> Self:
        steps = {verdict.step: verdict for verdict in evaluation.verdicts}
        drafting, draft = steps.get("draft"), evaluation.draft
        text = draft.render(evaluation.dossier) if draft else ""
        failed = evaluation.status in (Status.FAILED, Status.DRAFTING_FAILED)
        return cls(
            status=evaluation.status.value,
            # `evaluation.score` is not used, because a rescore may have learnt from this post's
            # grade.
            score=steps["relevance"].score or 0.0,
            distance=None if correction is None or failed else distance(text, correction),
            drafter=drafting.pins.get("model", drafting.by.name) if drafting else "",
            prompt_sha256=drafting.pins.get("prompt") if drafting else None,
            charges=tuple(map(Charge.of, calls)),
        )

    @property
    def relevant(self) -> bool | None:
        """Whether the post was found relevant, or None if it was not judged."""
        return None if self.status in (NOT_RUN, Status.FAILED) else Status(self.status).relevant


NOT_RUN = "not_run"


def distance(draft: str, correction: str) -> float:
    """Return the share of characters to edit, ignoring spacing. No draft at all counts as 1."""
    return Levenshtein.normalized_distance(" ".join(draft.split()), " ".join(correction.split()))


@frozen(kw_only=True)
class Pair:
    """One graded post, as the baseline and the candidate saw it."""

    evaluation_id: int
    project: str
    relevant: bool
    """This is the operator's latest grade."""
    grades_known: int
    """How many of its project's grades the candidate had."""
    baseline: Attempt
    candidate: Attempt


@frozen(kw_only=True)
class Run:
    id: int
    variant: str
    plan_sha256: str
    """This hashes the cases, and the grade revisions that they are scored against."""
    exclusions: Mapping[str, int]
    """How many grades gave no case, by reason."""
    stopped: str
    """This says why some cases were not run, and is empty if all were."""
    started_at: datetime
    finished_at: datetime
    pairs: Sequence[Pair]


def save(workspace: Workspace, pairs: Sequence[Pair], **columns: object) -> Run:
    db = sql_store(workspace).db
    with db.transaction():
        id = db.insert(ReplayRuns, **columns)
        db.insert_many(ReplayCases, [{"run_id": id, "content": asdict(each)} for each in pairs])
    return read_run(workspace, id)


def read_run(workspace: Workspace, id: int) -> Run:
    db = sql_store(workspace).db
    if not (row := db.first(ReplayRuns.select().where(ReplayRuns.id == id))):
        raise ScoutError(f"there is no replay {id}. {_advice(workspace)}")
    query = ReplayCases.select(ReplayCases.content).where(ReplayCases.run_id == id)
    pairs = [_JSON.structure(each, Pair) for each in db.column(query.order_by(ReplayCases.id))]
    return Run(**row._asdict(), pairs=pairs)


def latest_run_id(workspace: Workspace) -> int:
    query = ReplayRuns.select(ReplayRuns.id).order_by(ReplayRuns.id.desc())
    if not (row := sql_store(workspace).db.first(query)):
        raise ScoutError(f"there is no replay yet. {_advice(workspace)}")
    return int(row.id)


def _advice(workspace: Workspace) -> str:
    query = ReplayRuns.select(ReplayRuns.id, ReplayRuns.variant).order_by(ReplayRuns.id.desc())
    if newest := sql_store(workspace).db.rows(query.limit(10)):
        return "The newest are " + ", ".join(f"{id} ({name})" for id, name in newest) + "."
    return f"Make one with `{workspace.command} feedback replay`."
