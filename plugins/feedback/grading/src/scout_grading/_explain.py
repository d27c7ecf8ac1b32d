"""Describes grades in words, for `why`, `doctor` and the listings."""

from collections.abc import Iterator

from scout_core import Check, Evaluation, Section, Workspace, plural

from ._pinned import snapshot
from ._reading import Revision, all_grades, grades_of, history, standing_grades
from ._records import Graded
from ._rendering import note_of
from ._settings import learning_notice


def summary(graded: Graded, *, with_correction: bool = True) -> str:
    if graded.needs_regrade:
        return "no grade stands"
    if graded.fault:
        return f"unusable: {graded.fault}"
    if graded.accepts_declined_draft:
        return "unusable: it accepts a draft that was declined, so grade it again"
    grade = graded.grade
    parts = ["relevant" if graded.relevant else "not relevant"]
    if grade["relevance_judgment"] != "correct":
        parts[0] += f" ({grade['relevance_judgment'].replace('_', ' ')})"
    if grade["action_judgment"] == "accept":
        unanswered = "rightly no reply" if graded.relevant else "rightly dropped"
        parts.append("draft accepted" if graded.draft_accepted else unanswered)
    elif grade["action_judgment"] == "fail":
        note = note_of(graded, with_correction=with_correction)
        parts.append(f"failed on {', '.join(grade['dimensions'])}: {note}".rstrip(": "))
    return "; ".join(parts)


def describe(revision: Revision) -> str:
    who = f"{revision.actor}, {revision.source}" if revision.actor else revision.source
    when = f"{revision.recorded_at:%Y-%m-%d %H:%M} UTC"
    return f"{revision.action} on {when} ({who}): {summary(revision.graded)}"


def sections(workspace: Workspace, evaluation: Evaluation) -> Iterator[Section]:
    revisions = history(workspace, evaluation.id)
    lines = [(f"revision {each.graded.revision}", describe(each)) for each in revisions]
    own = grades_of(workspace, [evaluation.id]).get(evaluation.id)
    if own and own.exclusion and not own.needs_regrade:
        lines.append(("not used", own.excluded_because or own.exclusion))
    last = standing_grades(workspace, [evaluation]).get(evaluation.id)
    if last and (other := last.about.evaluation_id) != evaluation.id:
        said = "relevant" if last.relevant else "not relevant"
        lines.append(("this post", f"{said}, as graded on evaluation {other}"))
    if lines:
        notice = learning_notice(workspace, evaluation.post.platform)
        yield Section("Grade", [*lines, ("learning", notice)])

    taken = snapshot(workspace, evaluation.scan_id)
    phases = taken.phases.get(evaluation.dossier.project, {}) if taken else {}
    if taken and any(each.count for each in phases.values()):
        lines = [("snapshot", f"{taken.id}, with prompt feedback in {taken.mode} mode")]
        lines += [(name, plural(each.count, "grade")) for name, each in phases.items()]
        yield Section("Feedback", lines)


def check(workspace: Workspace) -> Check:
    grades = [each for each in all_grades(workspace) if not each.needs_regrade]
    fine = (None, "manual_exclude", "post_erased")
    if unusable := sum(each.exclusion not in fine for each in grades):
        advice = "Find out why with `scout grade-corpus audit` and `convergence-audit`."
        return Check("grades", "warning", f"{plural(unusable, 'grade')} cannot be used. {advice}")
    return Check("grades", "ok", f"{plural(len(grades), 'grade')}, none corrupt.")
