"""`claim_admissibility`: whether a claim is fit to put to a person. It cannot tell what is true."""

import re
from collections.abc import Iterator, Sequence

from scout_core import Dossier, Draft, Platform, Post, Segment, Violation, Workspace
from scout_gates.api import check_draft

from ._claims import Claim, words

_HANDLE = re.compile(r"(?<![\w/])@\w[\w.-]*+(?!/)")  # But not a package, as in @acme/client.
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_QUOTATION = 8
"""So many of a post's words in a row are the author's own."""


class Admissibility:
    def __init__(self, workspace: Workspace) -> None:
        self._platform = Platform("any", workspace.config.default_length_limit)

    def check(self, claim: Claim, dossier: Dossier, post: Post | None = None) -> list[Violation]:
        """`post` is the one whose reply was corrected, if the claim comes from a correction."""
        if conflicts := list(_conflicts(claim, dossier)):
            return conflicts
        reply = Draft("answer", (Segment("declarative", claim.text, claim.fact_id),))
        return [
            *check_draft(reply, claim.added_to(dossier), self._platform),
            *_new_figures(claim, dossier),
            *(_personal_details(claim, dossier, post) if post else ()),
        ]


def _conflicts(claim: Claim, dossier: Dossier) -> Iterator[Violation]:
    """Yield the reasons why the dossier has no place for it."""
    said, fact = words(claim.text), dossier.fact(claim.fact_id)
    if not said or claim.text.endswith(("?", "？")):
        yield Violation("not_a_statement", "It states nothing.")
    elif twin := next((f for f in dossier.facts if said in map(words, f.phrasings)), None):
        yield Violation("duplicate", f"The fact {twin.id!r} says that already.")
    elif fact and not claim.rewords:
        yield Violation("fact_id_taken", f"Another fact has the id {fact.id!r}.")
    if claim.rewords and not fact:
        yield Violation("fact_ids", f"The dossier has no fact {claim.fact_id!r}.")
    for id in claim.resources:
        if not dossier.resource(id):
            yield Violation("resource_ids", f"The dossier has no resource {id!r}.")


def _new_figures(claim: Claim, dossier: Dossier) -> Iterator[Violation]:
    if claim.rewords and (fact := dossier.fact(claim.fact_id)):
        known = _NUMBER.findall(" ".join(fact.phrasings))
        if new := [each for each in _NUMBER.findall(claim.text) if each not in known]:
            message = f"The fact does not have the figure {new[0]}, so this is no mere rewording."
            yield Violation("new_figure", message)


def _personal_details(claim: Claim, dossier: Dossier, post: Post) -> Iterator[Violation]:
    """A dossier speaks to everybody, and what it holds can never be erased."""
    said = words(claim.text)
    own = _own_words(dossier)
    if names_a_person(claim.text, dossier, post):
        yield Violation("names_a_person", "It names somebody, so it suits only one reply.")
    theirs = _ngrams([words(post.text), words(post.parent_text)], _QUOTATION)
    if _ngrams([said], _QUOTATION) & theirs - _ngrams(own, _QUOTATION):
        yield Violation("quotes_the_post", "It quotes the post.")


def names_a_person(text: str, dossier: Dossier, post: Post) -> bool:
    name = words(post.author)
    said, own = (_ngrams(each, len(name)) for each in ([words(text)], _own_words(dossier)))
    return bool((name and tuple(name) in said - own) or _HANDLE.search(text))


def is_quotation(question: str, post: Post) -> bool:
    """A short question is the author's own if the post has all of it."""
    length = min(_QUOTATION, len(said := words(question)))
    theirs = _ngrams([words(post.text), words(post.parent_text)], length)
    return bool(said and _ngrams([said], length) & theirs)


def _own_words(dossier: Dossier) -> list[list[str]]:
    own = [words(text) for fact in dossier.facts for text in fact.phrasings]
    return own + [words(each.text) for each in dossier.keywords] + [words(dossier.title)]


def _ngrams(texts: Sequence[Sequence[str]], length: int) -> set[tuple[str, ...]]:
    return {tuple(t[at : at + length]) for t in texts for at in range(len(t) - length + 1)}
