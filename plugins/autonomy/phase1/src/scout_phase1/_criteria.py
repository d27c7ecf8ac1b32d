"""The criteria. Each is a pure function of what was read, and is named as the report names it."""

from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, timedelta
from itertools import groupby
from typing import Literal
from urllib.parse import urlencode

from attrs import evolve

from scout_core import Dossier, plural
from scout_paa_records.api import Criterion

from ._parents import Replies
from ._settings import Approval, AuditSettings
from ._tally import Count, Drawn

RATE_WINDOW = timedelta(days=7)
_MAX_AGE = timedelta(days=7)
_REPLIES_TO_ASSESS = 5
_DAY = timedelta(days=1)

_TITLES = {
    "window_at_least_14_days": "Live posts span the declared window",
    "production_live_scans_present": "Live posts were judged on enough days",
    "active_project_set_exact": "Every project was there from the start",
    "historical_dossier_readiness": "The dossiers are ready",
    "external_approval_exact_revision": "Each dossier's revision was approved",
    "setup_unchanged": "No evaluator, model or prompt has changed",
    "complete_schema_v3_grades": "The drafts, or a random sample, are graded",
    "attributable_deterministic_gate_block": "A deterministic gate blocks",
    "graded_bluesky_parent_context_change": "A Bluesky parent changed an outcome",
    "surfaced_pairing_and_rate": "Drafts are intact, and the rate cap held",
    "historical_content_replay": "The drafts pass the content gate again",
    "evaluation_corpus": "The grades are sound",
}


def _judged(
    name: str,
    numerator: int,
    denominator: int,
    faults: Iterable[str],
    *,
    note: str = "",
    refs: Iterable[str] = (),
) -> Criterion:
    """A criterion that passes unless there is a fault."""
    found = list(filter(None, faults))
    findings = found or list(filter(None, [note]))
    outcome: Literal["failed", "passed"] = "failed" if found else "passed"
    return Criterion(name, _TITLES[name], outcome, numerator, denominator, findings, list(refs))


def _inapplicable(name: str, reason: str) -> Criterion:
    return Criterion(name, _TITLES[name], "not_applicable", findings=[reason])


def _listed(ids: Sequence[int], total: int) -> str:
    more = f" and {total - len(ids):,} more" if total > len(ids) else ""
    return f"evaluation{'s' * (total > 1)} {', '.join(map(str, ids))}{more}"


def _refs(ids: Iterable[int]) -> list[str]:
    return [f"evaluations:{id}" for id in ids]


def _fault(count: Count, problem: str) -> str:
    return f"{problem}: {_listed(count.failed_ids, count.failed)}." if count.failed else ""


def _time(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M} UTC"


def window_at_least_14_days(
    since: datetime, why: str, end: datetime, length: timedelta, now: datetime
) -> Criterion:
    """`since` is when evidence began to count, for the reason `why`."""
    covered, faults = max(end - since, timedelta()), []
    if covered < length:
        faults.append(
            f"The window covers {plural(covered // _DAY, 'whole day')} of {length // _DAY}: {why}"
        )
    if now - end > _MAX_AGE:
        faults.append(f"The window ended over {_MAX_AGE.days} days ago; audit a recent one.")
    judged = _judged("window_at_least_14_days", covered // _DAY, length // _DAY, faults)
    return evolve(judged, needs_time=True)


def production_live_scans_present(days: int, min_days: int, left_out: int) -> Criterion:
    note = f"Left out {plural(left_out, 'evaluation')} from files and replays." if left_out else ""
    fault = (
        f"Live posts were judged on {plural(days, 'day')}, and {min_days} are needed: keep "
        f"`scout watch` running, or scan a live source daily. {note}".strip()
    )
    name = "production_live_scans_present"
    judged = _judged(name, days, min_days, [fault] if days < min_days else [], note=note)
    return evolve(judged, needs_time=days > 0)


def active_project_set_exact(
    projects: Sequence[str], first_scanned: Mapping[str, datetime], since: datetime
) -> Criterion:
    late = [name for name in projects if name not in first_scanned or first_scanned[name] > since]
    faults = (
        f"The project {name} joined on {_time(first_scanned[name])}, so the window does not speak "
        "for it. Wait, or give each project a scope of its own."
        if name in first_scanned
        else f"The project {name} has never been scanned for."
        for name in late
    )
    return _judged("active_project_set_exact", len(projects) - len(late), len(projects), faults)


def historical_dossier_readiness(
    dossiers: Sequence[Dossier], used: Mapping[str, bool], settings: AuditSettings, today: date
) -> Criterion:
    """Today's dossiers must be ready. Earlier ones need only be intact, so edits cost nothing."""
    unready = [list(unreadiness(dossier, settings, today)) for dossier in dossiers]
    faults = [fault for each in unready for fault in each]
    if not all(used.values()):
        faults.append("A stored dossier no longer has the hash that it was stored under.")
    refs = (f"dossier_revisions:{revision}" for revision in sorted(used))
    ready = unready.count([])
    return _judged("historical_dossier_readiness", ready, len(dossiers), faults, refs=refs)


def unreadiness(dossier: Dossier, settings: AuditSettings, today: date) -> Iterable[str]:
    if (size := len(dossier.facts) + len(dossier.resources)) < settings.min_dossier_entries:
        yield (
            f"The dossier of {dossier.project} needs {settings.min_dossier_entries} facts and "
            f"resources, and has {size}."
        )
    # A day ahead is still today, east of UTC.
    reviewed = dossier.last_reviewed
    if not (reviewed and -1 <= (today - reviewed).days <= settings.review_days):
        yield (
            f"The dossier of {dossier.project} shows no review in the last {settings.review_days} "
            f"days. Read it through, then set `last_reviewed: {today}`."
        )


def external_approval_exact_revision(
    dossiers: Sequence[Dossier], approvals: Mapping[str, Approval] | None
) -> Criterion:
    name = "external_approval_exact_revision"
    if approvals is None:
        return _inapplicable(name, "No file of approval references is in use.")
    approved = {
        each.project: approval.reference
        for each in dossiers
        if (approval := approvals.get(each.project))
        and approval.revision.strip().lower() == each.revision
    }
    faults = (
        f"No approval names today's dossier of {each.project}, whose revision is {each.revision}."
        for each in dossiers
        if each.project not in approved
    )
    return _judged(name, len(approved), len(dossiers), faults, refs=approved.values())


def setup_unchanged(
    projects: Sequence[str], changes: Mapping[str, tuple[str, datetime]], length: timedelta
) -> Criterion:
    faults = (
        f"The {part} of {project} changed on {_time(at)}. Earlier grades say nothing of the new "
        f"one, so audit again from {_time(at + length)}."
        for project, (part, at) in sorted(changes.items())
    )
    judged = _judged("setup_unchanged", len(projects) - len(changes), len(projects), faults)
    return evolve(judged, needs_time=True)


def complete_schema_v3_grades(
    graded: Count, sample: Sequence[Drawn], scope: str | None
) -> Criterion:
    name = "complete_schema_v3_grades"
    if not graded.total:
        fault = "No live post in the window has a draft to grade."
        return evolve(_judged(name, 0, 0, [fault]), needs_time=True)
    if not graded.failed:
        return _judged(name, graded.total, graded.total, [])
    waiting = [each.evaluation_id for each in sample if each.grade is None]
    of = f"a random sample of {len(sample):,} " if len(sample) < graded.total else ""
    of += f"{'of ' * bool(of)}the window's {plural(graded.total, 'draft')}"
    fault = (
        f"In {of}, accept or fail {_listed(waiting[:20], len(waiting))}: `scout phase1 sample` "
        "lists them, and `scout grade ID` grades one."
    )
    done = len(sample) - len(waiting)
    judged = _judged(
        name, done, len(sample), [fault] * bool(waiting), note=f"Graded: {of}.", refs=_refs(waiting)
    )
    path = "/autonomy/sample" + (f"?{urlencode({'scope': scope})}" if scope else "")
    link = f"Grade {plural(len(waiting), 'draft')} for the audit", path
    return evolve(judged, link=link) if waiting else judged


def attributable_deterministic_gate_block(
    blocks: Count, probe: tuple[int, bool] | None
) -> Criterion:
    """Good drafts are never blocked. So, failing a block, `probe` has the id of a draft that was
    given a claim of its own, and whether the gate then blocked it."""
    name = "attributable_deterministic_gate_block"
    if blocks.passed:
        return _judged(name, blocks.passed, blocks.total, [], refs=_refs(blocks.passed_ids))
    if probe is None:
        fault = "No live post in the window has a draft, blocked or not, to show the gates at work."
        if blocks.total:
            fault = "The window's blocked drafts name no rule, and it has no other draft to try."
        return evolve(_judged(name, 0, 1, [fault]), needs_time=True)
    id, blocked = probe
    tried = f"a copy of the draft of evaluation {id}, with an unsupported claim added"
    faults = [] if blocked else [f"No required gate blocked {tried}. Check `required_gates`."]
    return _judged(
        name,
        int(blocked),
        1,
        faults,
        note=f"The window has no such block. A gate did block {tried}.",
    )


def graded_bluesky_parent_context_change(replies: Replies) -> Criterion:
    name = "graded_bluesky_parent_context_change"
    if not replies.count:
        return _inapplicable(name, "No live Bluesky reply was judged with its parent.")
    if changed := [id for id, changed in replies.assessed.items() if changed]:
        return _judged(name, len(changed), len(replies.assessed), [], refs=_refs(changed))
    done, needed = len(replies.assessed), min(replies.count, _REPLIES_TO_ASSESS)
    if done >= needed:
        return _inapplicable(name, f"A parent made no difference in the {done:,} assessed.")
    some = replies.unassessed[: needed - done]
    fault = (
        "Grade a Bluesky reply, then record with `scout phase1 parent-change ID` how it reads "
        f"without its parent. One change is enough, or {needed} without. Start with "
        f"{_listed(some, len(some))}."
    )
    return _judged(name, done, needed, [fault], refs=_refs(some))


def surfaced_pairing_and_rate(
    paired: Count, surfacings: Iterable[tuple[str, datetime, bool]], cap: int
) -> Criterion:
    over = 0
    for _, of_author in groupby(surfacings, key=lambda each: each[0]):
        before = deque[datetime](maxlen=cap)
        for _, at, counts in of_author:
            over += counts and len(before) == cap and at - before[0] < RATE_WINDOW
            before.append(at)
    faults = [_fault(paired, "A draft is not the one recorded, or skipped a required gate")]
    if over:
        faults.append(f"{plural(over, 'draft')} surfaced past an author's weekly cap of {cap}.")
    refs = _refs(paired.failed_ids)
    return _judged("surfaced_pairing_and_rate", paired.passed, paired.total, faults, refs=refs)


def historical_content_replay(replayed: Count) -> Criterion:
    fault = _fault(replayed, "Today's content gate blocks what it passed, on the same dossier")
    name, refs = "historical_content_replay", _refs(replayed.failed_ids)
    return _judged(name, replayed.passed, replayed.total, [fault], refs=refs)


def evaluation_corpus(grades: Count) -> Criterion:
    problem = "A grade is old, corrupt or accepts a declined draft; see `scout grade-corpus audit`"
    fault = _fault(grades, problem)
    refs = _refs(grades.failed_ids)
    return _judged("evaluation_corpus", grades.passed, grades.total, [fault], refs=refs)
