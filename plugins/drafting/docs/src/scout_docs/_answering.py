"""Finds passages for questions, and for the stored posts that have no draft."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import batched
from typing import TYPE_CHECKING

from scout_core import Case, ConfigError, Dossier, Evaluation, Post, ScoutError, Workspace, log

from . import LIBRARIES
from ._origins import NO_PAGES
from ._records import Answer, Suggestion
from ._status import drop_unnamed, has_pages, statuses

if TYPE_CHECKING:
    from ._library import Library

HOW_TO_NAME_DOCS = (
    'Add a line such as `docs: [{path: ../acme/docs, url: "https://acme.example/docs/"}]`.'
)

_BATCH = 256
_WANTING_HELP = ("question", "problem", "request", None)


def answer(workspace: Workspace, project: str, questions: Iterable[str | Post]) -> Iterator[Answer]:
    """An answer for each question, in order, once the docs have been read for changes.

    No question is stored. Raises `ConfigError` if the project has no docs that can be read.
    """
    if isinstance(questions, str):
        questions = [questions]
    dossier = workspace.dossier(project)
    library = fresh_library(workspace, dossier)
    posts = (Post(text=each) if isinstance(each, str) else each for each in questions)
    batches = ([Case(post, dossier) for post in some] for some in batched(posts, _BATCH))
    return (each for cases in batches for each in library.answer(cases))


def fresh_library(workspace: Workspace, dossier: Dossier) -> Library:
    from ._indexing import refresh

    if not dossier.docs:
        raise ConfigError(f"the dossier of {dossier.project!r} names no docs. {HOW_TO_NAME_DOCS}")
    drop_unnamed(workspace, workspace.dossiers().values())
    refresh(workspace, dossier, sites_now=not has_pages(workspace, dossier.project))
    if library := _library(workspace, dossier):
        return library
    found = statuses(workspace, dossier)
    raise ConfigError("\n".join(f"docs: {each.name}: {each.problem or NO_PAGES}" for each in found))


def suggestions(workspace: Workspace, evaluations: Sequence[Evaluation]) -> dict[int, Answer]:
    """By evaluation, for the questions and problems that have no draft and some passage.

    This uses the docs as they were last read, and looks at no file or site.
    """
    wanting = defaultdict(list)
    for each in filter(_wants_passages, evaluations):
        wanting[each.project].append(each)
    found: dict[int, Answer] = {}
    for mine in wanting.values():
        dossier = max(mine, key=lambda each: each.id).dossier
        try:
            library = _library(workspace, dossier)
            cases = [Case(each.post, dossier, post_key=each.post_key) for each in mine]
            answers = library.answer(cases) if library else []
        except ScoutError as error:  # The posts can be shown without them.
            log.warning("the docs of %s cannot be searched: %s", dossier.project, error)
            continue
        found |= {e.id: each for e, each in zip(mine, answers, strict=False) if _helps(e, each)}
    return found


def find_passage(workspace: Workspace, dossier: Dossier, id: str) -> Suggestion | None:
    """The passage that a `Suggestion.id` names, or None if the docs no longer have it as it was."""
    from ._citations import Current

    passages = Current(workspace, dossier, ask_sites=False).on_page_of(id)
    return next((each for each in passages if each.id == id), None)


def _library(workspace: Workspace, dossier: Dossier) -> Library | None:
    """numpy is loaded only for a project that has pages."""
    if not has_pages(workspace, dossier.project):
        return None
    return workspace.get(LIBRARIES, "docs").of(dossier)


def _wants_passages(evaluation: Evaluation) -> bool:
    if evaluation.usable_draft or evaluation.erased or evaluation.answered:
        return False
    is_known_gap = any(each.details.get("cause") == "known_gap" for each in evaluation.verdicts)
    return evaluation.relevant and evaluation.intent in _WANTING_HELP and not is_known_gap


def _helps(evaluation: Evaluation, answer: Answer) -> bool:
    """A reply such as "That did not work" names no subject, so its nearest passages are chance."""
    return answer.confident if evaluation.follow_up else bool(answer.passages)
