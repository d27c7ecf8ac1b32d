"""Groups posts by what they are about, and names each group by one of its posts.

Each group has its most typical post first. Every pair is compared, so a few thousand posts are
the most that should be given.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from scout_core import Case, Dossier, Evaluation, Workspace
from scout_facts.api import embedder_for_facts, terms

_CHARACTERS_READ = 1000
_LONGEST_HEADLINE = 100
_ADDRESS = re.compile(r"https?://\S+|@\S+")


class _Method(NamedTuple):
    cut_by_meaning: float | None
    """None means that posts are compared by words."""
    cut_by_words: float
    unseen: tuple[int, int]
    """A term's rarity is reckoned as if there were so many more texts, and so many more had it."""


_CUTS_CHOSEN_FOR = "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1"
"""The default embedding model. Another's cosines have another scale, so words are used."""
_BY_QUESTION = _Method(0.45, 0.1, (20, 1))
# Most of the posts may be on one subject, as in an outage, and its terms must still count.
_BY_SUBJECT = _Method(0.36, 0.12, (500, 5))


def group_by_question(
    workspace: Workspace, dossier: Dossier, posts: Sequence[Evaluation]
) -> list[list[Evaluation]]:
    """Narrow groups, each of which one fact might answer."""
    return _grouped(workspace, dossier, posts, _BY_QUESTION)


def group_by_subject(
    workspace: Workspace, dossier: Dossier, posts: Sequence[Evaluation]
) -> list[list[Evaluation]]:
    """Wide groups. Posts that no scan has embedded are compared by words, and need no model."""
    pins = (name for each in posts for verdict in each.verdicts for name in verdict.pins)
    embedded = any(name.endswith("embedding_sha256") for name in pins)
    method = _BY_SUBJECT if embedded else _BY_SUBJECT._replace(cut_by_meaning=None)
    return _grouped(workspace, dossier, posts, method)


def _grouped(
    workspace: Workspace, dossier: Dossier, posts: Sequence[Evaluation], method: _Method
) -> list[list[Evaluation]]:
    if not posts:
        return []
    from ._clusters import clusters, cosines_by_meaning, cosines_by_words  # numpy is slow to load.

    embedder = embedder_for_facts(workspace) if method.cut_by_meaning else None
    if method.cut_by_meaning and embedder and _CUTS_CHOSEN_FOR in embedder.pins.values():
        vectors = embedder.vectors([Case(e.post, dossier, post_key=e.post_key) for e in posts])
        [title] = embedder.embed([dossier.title])
        groups = clusters(cosines_by_meaning(vectors, title), method.cut_by_meaning)
    else:
        name = terms(f"{dossier.title} {dossier.project}")
        texts = (_ADDRESS.sub("", each.post.text[:_CHARACTERS_READ]) for each in posts)
        cosines = cosines_by_words([terms(text) - name for text in texts], *method.unseen)
        groups = clusters(cosines, method.cut_by_words)
    return [[posts[index] for index in group] for group in groups]


def headline(group: Sequence[Evaluation]) -> str:
    """The start of a group's first post, on one line. It is hostile text."""
    text = " ".join(group[0].post.text[:_CHARACTERS_READ].split())
    return text if len(text) <= _LONGEST_HEADLINE else f"{text[: _LONGEST_HEADLINE - 1].rstrip()}…"
