"""The record of model calls, and what they add up to."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any, Literal

from attrs import frozen
from peewee import fn

from scout_core import Evaluation, Section, Workspace
from scout_store_sql.api import Table, sql_store

from ._budget import day_of
from ._tables import ModelCalls, PrunedModelCalls

type Grouping = Literal["day", "model", "phase", "project", "scan_id", "outcome"]

_PAGE = 1000
_AMOUNTS = ("input_tokens", "cached_tokens", "output_tokens", "usd")


@frozen(kw_only=True)
class Call:
    """One call to a model. It never changes, and holds no text from a post."""

    id: int
    scan_id: int | None
    post_key: int | None
    project: str
    phase: str
    plugin: str
    model: str
    template_sha256: str
    """This is the version of the prompt's file, which the verdict pins."""
    prompt_sha256: str
    """This is the hash of all that was sent."""
    trimmed: int
    """The prompt was sent at this step of the trimming rule, which is 0 if it went whole."""
    feedback: str
    """This refers to the feedback that the model saw, if any."""
    outcome: str
    input_tokens: int | None
    """Like the other amounts, this is None where it is not known."""
    cached_tokens: int | None
    output_tokens: int | None
    usd: float | None
    price: Mapping[str, float] | None
    """`usd` rests on these configured rates."""
    day: str
    started_at: datetime
    seconds: float

    def section(self) -> Section:
        tokens = "unknown"
        if self.input_tokens is not None:
            cached = f" ({self.cached_tokens:,} cached)" if self.cached_tokens else ""
            tokens = f"{self.input_tokens:,} in{cached}, {self.output_tokens:,} out"
        lines = [
            ("model", f"{self.model}, through {self.plugin}"),
            ("prompt", self.template_sha256),
            ("prompt as sent", self.prompt_sha256),
            ("trimmed", f"to step {self.trimmed}" if self.trimmed else ""),
            ("feedback", self.feedback or "none"),
            ("tokens", tokens),
            ("cost", dollars(self.usd)),
            ("time", f"{self.seconds:.2f} s, from {self.started_at:%Y-%m-%d %H:%M:%S} UTC"),
        ]
        return Section(f"Model call {self.id}, {self.phase}: {self.outcome}", lines)


@frozen(kw_only=True)
class Usage:
    """The sum of some calls. Tokens that a server did not report are left out."""

    group: str | int | None
    calls: int
    failed: int
    input_tokens: int
    cached_tokens: int
    output_tokens: int
    usd: float | None
    """This is None unless the cost of every call is known."""
    known_usd: float
    """This adds up the calls whose cost is known."""


def dollars(amount: float | None) -> str:
    if amount is None:
        return "unknown"
    return f"${amount:,.{2 if amount >= 1 or not amount else 4 if amount >= 0.01 else 6}f}"


def calls(
    workspace: Workspace, *, since: datetime | None = None, scan_id: int | None = None
) -> Iterator[Call]:
    """Yield every call that has not been pruned, failures included, oldest first."""
    db, last = sql_store(workspace).db, 0
    query = _narrowed(ModelCalls.select(), since, scan_id).order_by(ModelCalls.id).limit(_PAGE)
    while rows := db.rows(query.where(ModelCalls.id > last)):
        yield from (Call(**row._asdict()) for row in rows)
        last = rows[-1].id


def calls_behind(workspace: Workspace, evaluation: Evaluation) -> list[Call]:
    """Find the calls about an evaluation's post in its scan, and those that it reused."""
    cited = [each.details["call"] for each in evaluation.verdicts if "call" in each.details]
    its_own = (
        (ModelCalls.post_key == evaluation.post_key)
        & (ModelCalls.project == evaluation.dossier.project)  # It is the name of that time.
        & (ModelCalls.scan_id == evaluation.scan_id)
    )
    query = ModelCalls.select().where(its_own | ModelCalls.id.in_(cited)).order_by(ModelCalls.id)
    return [Call(**row._asdict()) for row in sql_store(workspace).db.rows(query)]


def usage(
    workspace: Workspace,
    *,
    by: Grouping | None = None,
    since: datetime | None = None,
    scan_id: int | None = None,
) -> list[Usage]:
    """Return a sum for each value of `by`, in order, or else one sum of everything.

    Pruned calls count too. They belong to no scan, and `since` takes each of their days whole.
    """
    db, groups = sql_store(workspace).db, defaultdict(list)
    queries: dict[type[Table], Any] = {ModelCalls: _narrowed(call_sums(), since, scan_id)}
    if scan_id is None:
        queries[PrunedModelCalls] = _pruned_sums(since)
    for table, query in queries.items():
        columns = [each for each in table._meta.sorted_fields if each.name in (by, "outcome")]
        for row in db.rows(query.select_extend(*columns).group_by(*columns)):
            groups[getattr(row, by, None) if by else None].append(row)
    keys = sorted(groups, key=lambda key: (key is not None, key)) if by else [None]
    return [_usage(key, groups[key]) for key in keys]


def call_sums() -> Any:
    """A query that adds up calls, under the names that `PrunedModelCalls` has."""
    counts = fn.COUNT(ModelCalls.id).alias("calls"), fn.COUNT(ModelCalls.usd).alias("priced")
    return ModelCalls.select(*counts, *_sums(ModelCalls, *_AMOUNTS))


def _pruned_sums(since: datetime | None) -> Any:
    query = PrunedModelCalls.select(*_sums(PrunedModelCalls, "calls", "priced", *_AMOUNTS))
    return query.where(PrunedModelCalls.day >= day_of(since)) if since else query


def _sums(table: type[Table], *names: str) -> list[Any]:
    return [fn.COALESCE(fn.SUM(getattr(table, name)), 0).alias(name) for name in names]


def _usage(group: str | int | None, rows: Sequence[Any]) -> Usage:
    def total(name: str) -> int:
        return sum(int(getattr(row, name)) for row in rows)

    usd = sum((float(row.usd) for row in rows), 0.0)
    return Usage(
        group=group,
        calls=total("calls"),
        failed=sum(int(row.calls) for row in rows if row.outcome != "answered"),
        input_tokens=total("input_tokens"),
        cached_tokens=total("cached_tokens"),
        output_tokens=total("output_tokens"),
        usd=usd if total("priced") == total("calls") else None,
        known_usd=usd,
    )


def _narrowed(query: Any, since: datetime | None, scan_id: int | None) -> Any:
    if since:
        query = query.where(ModelCalls.started_at >= since)
    return query if scan_id is None else query.where(ModelCalls.scan_id == scan_id)
