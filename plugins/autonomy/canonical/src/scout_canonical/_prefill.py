"""What an operator starts from, in answering a post with a new fact."""

import re
import textwrap
from collections.abc import Sequence

from attrs import frozen

from scout_core import Dossier, Row, Workspace, printable
from scout_docs.api import Suggestion, suggestions
from scout_grading.api import offered_phrasing

from ._claims import spaced

_SENTENCES_OFFERED = 12
_CHARACTERS_PICKED = 220
_QUESTION_CHARACTERS = 200
_CHARACTERS_READ = 3000
_PERSONAL = re.compile(r"https?://\S+|\S*@\S+")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n+")
_WHOLE_SENTENCE = re.compile(r"[.!。！][)\"”]?$")


@frozen
class Choice:
    """A passage, and those of its sentences that are offered."""

    passage: Suggestion
    sentences: Sequence[str]
    picked: Sequence[str] = ()


@frozen
class Prefill:
    choices: Sequence[Choice]
    text: str
    question: str


def prefill_for(workspace: Workspace, dossier: Dossier, row: Row) -> Prefill:
    """The operator's correction if there is one, or else the start of the best passage."""
    evaluation = row.evaluation
    question = question_in(evaluation.post.text)
    if row.correction:
        own = spaced(row.correction).removeprefix(spaced(dossier.disclosure))
        offer = offered_phrasing(evaluation, own, dossier)
        return Prefill((), offer.text if offer else own.strip(), question)
    found = suggestions(workspace, [evaluation]).get(evaluation.id)
    return prefill_from(found.passages if found else (), question)


def prefill_from(passages: Sequence[Suggestion], question: str) -> Prefill:
    usable = [each for each in passages if each.sentences]
    choices = [_choice(each, pick=each is usable[0]) for each in usable]
    return Prefill(choices, " ".join(choices[0].picked) if choices else "", question)


def question_in(text: str) -> str:
    """The post without handles or links: its first question, and as much before it as fits."""
    parts = _SENTENCE_END.split(_PERSONAL.sub("", printable(text[:_CHARACTERS_READ])))
    sentences = [each for each in map(spaced, parts) if each]
    last = next((n for n, each in enumerate(sentences) if each.endswith(("?", "？"))), 0)
    runs = (" ".join(sentences[first : last + 1]) for first in range(last + 1))
    alone = textwrap.shorten(
        "".join(sentences[last : last + 1]), _QUESTION_CHARACTERS, placeholder=""
    )
    return next((run for run in runs if len(run) <= _QUESTION_CHARACTERS), alone)


def _choice(passage: Suggestion, *, pick: bool) -> Choice:
    """The sentences around the part that was shown, since a passage may have very many."""
    sentences = passage.sentences
    shown = next((n for n, each in enumerate(sentences) if each in passage.text), 0)
    start = max(0, min(shown - _SENTENCES_OFFERED // 3, len(sentences) - _SENTENCES_OFFERED))
    offered = tuple(dict.fromkeys(sentences[start : start + _SENTENCES_OFFERED]))
    picked: list[str] = []
    for each in offered if pick else ():
        stands = each in passage.text and _WHOLE_SENTENCE.search(each)
        if picked and not (stands and len(" ".join([*picked, each])) <= _CHARACTERS_PICKED):
            break
        if stands:
            picked.append(each)
    return Choice(passage, offered, picked)
