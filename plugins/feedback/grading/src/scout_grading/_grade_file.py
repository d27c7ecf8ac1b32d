"""Reads a file of grades, finds the evaluation that each row means, and saves all or none."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple
from unicodedata import normalize

from attrs import frozen

from scout_core import ScoutError, Workspace, plural
from scout_source_file.api import BadRow, Row, read_rows
from scout_store_sql.api import Database, sql_store
from scout_store_sql.api import tables as core

from ._contract import FIELDS, SCHEMA_VERSION, TEXT_FIELDS
from ._reading import read_subjects
from ._records import Graded
from ._submissions import Submission, resolve
from ._writer import state_manager

_PROBLEMS_SHOWN = 20
_COLUMNS = ("evaluation_id", "post_id", "platform", "project", "relevant", *FIELDS)
# `list --json` and `grade list --json` print these, and their output must be importable.
_BESIDE_A_GRADE = {
    "answered", "author", "created_at", "draft", "drawn", "edited", "evaluation_id",
    "evaluation_posture", "excluded_because", "exclusion", "facts", "grade", "grade_id",
    "grade_revision_id", "graded_at", "grader", "id", "keywords", "needs_regrade", "platform",
    "post_id", "project", "reason_codes", "relevant", "revision", "scan_id", "schema_version",
    "score", "source", "split", "status", "text", "url",
}  # fmt: skip


@frozen(kw_only=True)
class _Entry:
    line: int
    evaluation_id: int | None
    post_id: str
    platform: str
    project: str | None
    relevant: bool | None
    grade: Mapping[str, Any]


class _Match(NamedTuple):
    platform: str
    project: str
    post_key: int
    evaluation_id: int


def import_grades(
    workspace: Workspace, file: str, project: str | None, grader: str | None
) -> tuple[int, list[Graded]]:
    """Returns how many rows there were, and the grades that changed."""
    entries: list[_Entry] = []
    problems: list[tuple[int, str]] = []
    for row in read_rows(file, _COLUMNS):
        try:
            if isinstance(row, BadRow):
                raise ValueError(row.problem)
            entries.append(_entry(row, project))
        except ValueError as error:
            problems.append((row.line, str(error)))
    db = sql_store(workspace).db
    with db.transaction():
        submissions = _submissions(db, entries, problems)
        if problems:
            raise _refusal("standard input" if file == "-" else file, sorted(problems))
        saved = state_manager(workspace).save_all(submissions, source="cli", grader=grader)
    return len(entries), saved


def _entry(row: Row, project: str | None) -> _Entry:
    values = row.values
    evaluation_id, post_id = row.identifier("evaluation_id"), row.identifier("post_id")
    if not (evaluation_id or post_id):
        raise ValueError("give an evaluation_id or a post_id")
    if not re.fullmatch(r"[0-9]{0,18}", evaluation_id):
        raise ValueError(f"evaluation_id: {evaluation_id[:40]!r} is not an id from `scout list`")
    if str(values.get("schema_version", SCHEMA_VERSION)) != str(SCHEMA_VERSION):
        raise ValueError(f"schema_version: only version {SCHEMA_VERSION} can be imported")
    if values.get("exclusion") or row.flag("needs_regrade"):
        raise ValueError("this grade is marked as not in use; remove the row, or the mark")
    named = row.identifier("project") or project
    if project and named != project:
        raise ValueError(f"project: the row is for {named!r}, and --project is {project!r}")
    relevant, grade = row.flag("relevant"), _grade(values)
    if relevant is None and grade.get("relevance_judgment") is None:
        raise ValueError("give `relevant` (true or false), or a relevance_judgment")
    return _Entry(
        line=row.line,
        evaluation_id=int(evaluation_id) if evaluation_id else None,
        post_id=post_id,
        platform=row.identifier("platform").lower(),
        project=named,
        relevant=relevant,
        grade=grade,
    )


def _grade(values: Mapping[str, Any]) -> dict[str, Any]:
    """Return the row's grade fields. In a full grade, an unknown column may be a misspelling."""
    if not isinstance(nested := values.get("grade", {}), dict):
        raise ValueError("grade: expected an object with the fields of a grade")
    if not nested and values.keys().isdisjoint(FIELDS):
        return {}
    grade = {name: value for name, value in values.items() if name not in _BESIDE_A_GRADE} | nested
    for name, value in grade.items():
        if isinstance(value, str) and name not in TEXT_FIELDS:
            # A cell may be written as `False positive`, `tone; wording` or `["tone", "wording"]`.
            typed = re.findall(r"\w+(?:[ -]\w+)*", normalize("NFKC", value).lower())
            terms = [re.sub("[ -]", "_", each) for each in typed]
            grade[name] = terms if name == "dimensions" else " ".join(terms)
    return grade


def _submissions(
    db: Database, entries: Sequence[_Entry], problems: list[tuple[int, str]]
) -> list[Submission]:
    """Make a submission for each evaluation, in the file's order, and add faults to `problems`."""
    matches = _matches(db, {each.post_id for each in entries if each.post_id})
    subjects = read_subjects(
        db,
        {each.evaluation_id for each in entries}
        | {match.evaluation_id for found in matches.values() for match in found},
    )
    meant: dict[int, tuple[int, dict[str, Any]]] = {}
    for entry in entries:
        try:
            found = matches.get(entry.post_id, [])
            id = _latest(entry, found) if entry.evaluation_id is None else entry.evaluation_id
            subject = subjects.get(id)
            if subject and entry.project not in (None, subject.project):
                raise ValueError(f"evaluation {id} is for {subject.project}, not {entry.project}")
            if subject and entry.post_id and all(m.post_key != subject.post_key for m in found):
                raise ValueError(f"evaluation {id} is not of the post {entry.post_id[:80]!r}")
            grade, wrong = resolve(Submission(id, entry.grade, entry.relevant), subject)
            if wrong:
                raise ValueError(f"evaluation {id}: {'; '.join(wrong)}")
            line, first = meant.setdefault(id, (entry.line, grade))
            if first != grade:
                raise ValueError(f"line {line} gives the same post another grade; keep one")
        except ValueError as error:
            problems.append((entry.line, str(error)))
    return [Submission(id, grade) for id, (_, grade) in meant.items()]


def _matches(db: Database, post_ids: Collection[str]) -> dict[str, list[_Match]]:
    """The latest evaluations of the posts that have these ids, on any platform."""
    if not post_ids:
        return {}
    posts, candidates = core.Posts, core.Candidates
    # Platforms' ids have no index, so one pass over the table finds all that are wanted.
    every = posts.select(posts.id, posts.native_id, posts.platform).where(~posts.erased)
    rows = every.tuples().iterator(db.connection)
    wanted = {key: (id, platform) for key, id, platform in rows if id in post_ids}
    judged = candidates.select(candidates.project, candidates.post_key, candidates.evaluation_id)
    judged = judged.where(candidates.evaluation_id.is_null(False))
    matches = defaultdict(list)
    for row in db.rows_in(judged, candidates.post_key, wanted):
        id, platform = wanted[row.post_key]
        matches[id].append(_Match(platform.lower(), *row))
    return matches


def _latest(entry: _Entry, matches: Sequence[_Match]) -> int:
    found = [
        each
        for each in matches
        if entry.platform in ("", each.platform) and entry.project in (None, each.project)
    ]
    post = f"post {entry.post_id[:80]!r}"
    if not found:
        where = f" on {entry.platform[:40]}" if entry.platform else ""
        whom = f" for {entry.project[:100]}" if entry.project else ""
        others = ", ".join(sorted({f"{each.platform} for {each.project}" for each in matches}))
        advice = f"that id was judged on {others}" if others else "scan it first"
        raise ValueError(f"no {post}{where} has been judged{whom}; {advice}")
    if len(projects := sorted({each.project for each in found})) > 1:
        raise ValueError(f"the {post} was judged for {' and '.join(projects)}; give --project")
    if len(found) > 1:
        platforms = " and ".join(sorted(each.platform for each in found))
        raise ValueError(f"there is a {post} on {platforms}; add a `platform` column")
    return found[0].evaluation_id


def _refusal(file: str, problems: Sequence[tuple[int, str]]) -> ScoutError:
    lines = [f"{file}, line {line}: {problem}" for line, problem in problems[:_PROBLEMS_SHOWN]]
    more = f" The first {_PROBLEMS_SHOWN} are above." if len(problems) > len(lines) else ""
    return ScoutError(
        "\n".join([*lines, f"{plural(len(problems), 'row')} to fix.{more} Nothing was imported."])
    )
