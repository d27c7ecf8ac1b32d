"""Autonomy in words, for `why`, `doctor` and `paa status`."""

from collections.abc import Iterator

from scout_core import Check, Evaluation, Section, Status, Workspace, sha256
from scout_store_sql.api import sql_store

from ._bindings import bindings
from ._ledger import in_force
from ._queue import reply_text
from ._tables import PaaApprovedTexts, PaaReviews, PaaUnattended
from ._tasks import Task, position_in, survey
from ._wording import meaning


def sections(workspace: Workspace, evaluation: Evaluation) -> list[Section]:
    db, id, lines = sql_store(workspace).db, evaluation.id, []
    if evaluation.status is Status.PENDING:
        lines.append(("waiting", f"for an operator: {workspace.command} review approve {id}"))
    if row := db.first(PaaUnattended.select().where(PaaUnattended.evaluation_id == id)):
        lines.append(("surfaced", f"with no approval, under motion {row.motion_id}"))
        lines.append(("sampled", "for review" if row.sampled else ""))
    reviews = PaaReviews.select().where(PaaReviews.evaluation_id == id).order_by(PaaReviews.id)
    table = PaaApprovedTexts
    query = table.select(table.review_id, table.text_sha256).where(table.evaluation_id == id)
    texts = dict(db.rows(query))
    for each in db.rows(reviews):
        by = f"by {each.actor or 'someone'} on {each.at:%Y-%m-%d %H:%M} UTC"
        if digest := texts.get(each.id):
            is_draft = digest == sha256(reply_text(evaluation, None))
            by += f": {'the draft' if is_draft else 'the text'} with the hash {digest}"
        lines.append(("approved" if each.passed else "refused", by))
    return [Section("Oversight", lines)] if lines else []


def remark(workspace: Workspace, task: Task) -> str:
    """What to tell someone whose folder does not hold the declaration in force."""
    if task.change == "behind":
        return (
            f"{task.declaration} is in force, and this folder holds an earlier declaration. "
            f"`{workspace.command} paa restore` brings it up to date"
        )
    if task.change == "none" or task.problem:
        return ""
    return f"the declaration of {task.name} is {task.change}, which the next scan will act on"


def checks(workspace: Workspace) -> Iterator[Check]:
    for name, task in survey(workspace).items():
        subject, declaration = f"autonomy: {name}", task.declaration
        scopes = declaration.scopes if declaration else ()
        held = [position_in(workspace, task, scope) for scope in scopes]
        if problem := task.problem or next((each.problem for each in held if each.problem), ""):
            yield Check(subject, "error", f"{problem}.")
        elif words := remark(workspace, task):
            yield Check(subject, "warning", f"{words}.")
        elif declaration:
            words = f"Version {declaration.version}, {declaration.deployment}, at "
            words += " and ".join(sorted({each.current for each in held}))
            if future := [str(b) for b in bindings(workspace, declaration) if not b.identity]:
                words += f". Future, since no plugin produces it: {', '.join(future)}"
            yield Check(subject, "ok", f"{words}.")


def lost_scopes(workspace: Workspace, old: str, new: str) -> str | None:
    """A position belongs to a scope that a declaration names, so it cannot follow a new name."""
    sentences = [
        f"{each} has a scope for {old} and none for {new}, so {meaning('hitl', task)} there. "
        f"`{workspace.command} paa activate {task} --per-project` adds it, in a new version in "
        "which every project starts again."
        for task, each in in_force(workspace).items()
        if old in each.scopes and new not in each.scopes
    ]
    return " ".join(sentences) or None
