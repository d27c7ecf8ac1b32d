"""Explains an evaluation, as sections of plain text."""

import json
from collections.abc import Iterator

from ._records.evaluations import Evaluation, Section
from ._records.verdicts import Verdict
from ._workspace import Workspace


def explain(workspace: Workspace, evaluation: Evaluation) -> list[Section]:
    """The post, each verdict with what it rested on, the draft, and whatever plugins add."""
    post, dossier, draft = evaluation.post, evaluation.dossier, evaluation.draft
    platform = workspace.platform(post.platform)
    about = [
        ("project", f"{dossier.title}, dossier version {dossier.version}"),
        ("revision", dossier.revision),
        ("status", f"{evaluation.status}, with a score of {evaluation.score:.2f}"),
        ("judged", f"{evaluation.evaluated_at:%Y-%m-%d %H:%M} UTC, in scan {evaluation.scan_id}"),
    ]
    for name, value in evaluation.labels.items():
        corrected = name in evaluation.corrected_labels
        by = "an operator" if corrected else evaluation.labelled_by.get(name)
        about.append((name, f"{value}, by {by}" if by else value))
    written = [
        ("author", f"{post.author} on {post.platform}"),
        ("link", post.url),
        ("credit", platform.attribution(post)),
        ("replying to", post.parent_text),
        ("edited text" if evaluation.edited else "text", post.text),
        ("keywords", ", ".join(evaluation.keywords)),
        ("answered", "by the team" if evaluation.answered else ""),
    ]
    sections = [
        Section(f"Evaluation {evaluation.id}", about),
        Section("Post", [("text", "erased")] if evaluation.erased else written),
        *(
            Section(f"{verdict.step.capitalize()}: {verdict.value}", list(_grounds(verdict)))
            for verdict in evaluation.verdicts
        ),
    ]
    if draft and draft.segments:
        lines = [("text", draft.render(dossier))]
        lines += [(f"fact {id}", fact.text) for id in draft.fact_ids if (fact := dossier.fact(id))]
        lines += [("model-written", s.text) for s in draft.segments if s.type == "question"]
        lines += [("warning", platform.reply_warning)]
        sections.append(Section("Reply" if evaluation.usable_draft else "Unusable reply", lines))
    for added in workspace.hooks.scout_why(workspace=workspace, evaluation=evaluation):
        sections += added
    return [Section(each.title, [line for line in each.lines if line[1]]) for each in sections]


def _grounds(verdict: Verdict) -> Iterator[tuple[str, str]]:
    profile = verdict.by.profile
    nature = f" ({profile.technique}, {profile.authority})" if profile else ""
    yield "by", f"{verdict.by}{nature}"
    if verdict.score is not None:
        yield "score", f"{verdict.score:.3f}"
    yield "reason", verdict.reason
    yield "reason codes", ", ".join(verdict.reason_codes)
    for key, value in {**verdict.details, **verdict.pins}.items():
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        yield key.replace("_", " "), text
