"""A claim, and the dossier with it and without it. Nothing here does I/O."""

import re
from collections.abc import Collection
from itertools import count
from unicodedata import normalize

from attrs import evolve, field, frozen

from scout_core import Dossier, Fact


def spaced(text: str) -> str:
    return " ".join(text.split())


def words(text: str) -> list[str]:
    """Two texts with the same words say the same thing."""
    return re.findall(r"\w+[+#]*", normalize("NFKC", text).casefold())


@frozen(kw_only=True)
class Claim:
    """A new fact or, if `rewords`, another phrasing of the fact `fact_id`."""

    fact_id: str
    text: str = field(converter=spaced)
    rewords: bool = False
    questions: tuple[str, ...] = ()
    resources: tuple[str, ...] = ()
    source: str = ""

    def is_in(self, dossier: Dossier) -> bool:
        fact = dossier.fact(self.fact_id)
        held = (fact.safe_phrasings if self.rewords else [fact.text]) if fact else ()
        return self.text in map(spaced, held)

    def added_to(self, dossier: Dossier) -> Dossier:
        """A fact that was among the proposed ones leaves them."""
        if self.rewords:
            facts = tuple(
                evolve(each, safe_phrasings=(*each.safe_phrasings, self.text))
                if each.id == self.fact_id
                else each
                for each in dossier.facts
            )
            return evolve(dossier, facts=facts)
        fact = Fact(self.fact_id, self.text, (), self.questions, self.resources, self.source)
        left = tuple(each for each in dossier.proposed_facts if not self._covers(each))
        return evolve(dossier, facts=(*dossier.facts, fact), proposed_facts=left)

    def removed_from(self, dossier: Dossier) -> Dossier:
        if not self.rewords:
            return evolve(dossier, facts=tuple(f for f in dossier.facts if f.id != self.fact_id))
        facts = tuple(
            evolve(f, safe_phrasings=tuple(p for p in f.safe_phrasings if spaced(p) != self.text))
            if f.id == self.fact_id
            else f
            for f in dossier.facts
        )
        return evolve(dossier, facts=facts)

    def _covers(self, fact: Fact) -> bool:
        """One with phrasings of its own stays, since nobody has verified those."""
        return (fact.id, spaced(fact.text), fact.safe_phrasings) == (self.fact_id, self.text, ())


def fresh_id(text: str, taken: Collection[str]) -> str:
    stem = "-".join(re.findall(r"\w{4,}", text.casefold())[:3])[:40] or "fact"
    ids = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(id for id in ids if id not in taken)


def next_version(version: str) -> str:
    """The last number goes up. A date, or a version with no number, gains `.1`."""
    last = re.search(r"\d{1,9}$", version)
    if not last or re.fullmatch(r"\d{4}-\d\d(-\d\d)?", version):
        return f"{version}.1"
    return version[: last.start()] + str(int(last[0]) + 1).zfill(len(last[0]))
