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
        if misfits := list(_misfits(claim, dossier)):
            return misfits
        reply = Draft("answer", (Segment("declarative", claim.text, claim.fact_id),))
        return [
            *check_draft(reply, claim.added_to(dossier), self._platform),
            *_overreach(claim, dossier),
            *(_personal(claim, dossier, post) if post else ()),
        ]


def _misfits(claim: Claim, dossier: Dossier) -> Iterator[Violation]:
    """Why the dossier has no place for it."""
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


def _overreach(claim: Claim, dossier: Dossier) -> Iterator[Violation]:
    if claim.rewords and (fact := dossier.fact(claim.fact_id)):
        known = _NUMBER.findall(" ".join(fact.phrasings))
        if new := [each for each in _NUMBER.findall(claim.text) if each not in known]:
            message = f"The fact does not have the figure {new[0]}, so this is no mere rewording."
            yield Violation("new_figure", message)


def _personal(claim: Claim, dossier: Dossier, post: Post) -> Iterator[Violation]:
    """A dossier speaks to everybody, and what it holds can never be erased."""
    said = words(claim.text)
    own = [words(text) for fact in dossier.facts for text in fact.phrasings]
    own += [words(each.text) for each in dossier.keywords] + [words(dossier.title)]
    name = words(post.author)
    named = name and tuple(name) in _runs([said], len(name)) - _runs(own, len(name))
    if named or _HANDLE.search(claim.text):
        yield Violation("names_a_person", "It names somebody, so it suits only one reply.")
    theirs = _runs([words(post.text), words(post.parent_text)], _QUOTATION)
    if _runs([said], _QUOTATION) & theirs - _runs(own, _QUOTATION):
        yield Violation("quotes_the_post", "It quotes the post.")


def _runs(texts: Sequence[Sequence[str]], length: int) -> set[tuple[str, ...]]:
    return {tuple(t[at : at + length]) for t in texts for at in range(len(t) - length + 1)}
