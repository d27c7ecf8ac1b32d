"""A claim, and the dossier with it and without it. Nothing here does I/O."""

import re
from unicodedata import normalize

from attrs import evolve, field, frozen

from scout_core import Dossier, Fact, Resource
from scout_dossiers.api import fact_id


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
    passage: str = ""
    link: str = ""
    """An address that goes with a new fact. It becomes a resource, unless it is one."""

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
        dossier, links = _with_link(dossier, self.link)
        fact = Fact(
            id=self.fact_id,
            text=self.text,
            questions=self.questions,
            resources=self.resources + links,
            source=self.source,
            passage=self.passage,
        )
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
        """A proposed fact with phrasings of its own stays, since nobody has verified those."""
        return (fact.id, spaced(fact.text), fact.safe_phrasings) == (self.fact_id, self.text, ())


def _with_link(dossier: Dossier, url: str) -> tuple[Dossier, tuple[str, ...]]:
    """Return the dossier with a resource at that address, and the resource's id."""
    if not url:
        return dossier, ()
    resources, facts = dossier.resources, dossier.facts
    if len(resources) == 1 and not any(each.resources for each in facts):
        # A dossier's only resource goes with every fact until one claims any, so spell that out.
        facts = tuple(evolve(each, resources=(resources[0].id,)) for each in facts)
    if not (resource := next((each for each in resources if each.canonical_url == url), None)):
        name = re.split("[/#]", url.rstrip("/"))[-1]
        id = fact_id(f"docs {name}", {each.id for each in resources})
        resources += (resource := Resource(id, "the docs", url),)
    return evolve(dossier, facts=facts, resources=resources), (resource.id,)


def next_version(version: str) -> str:
    """The last number goes up. A date, or a version with no number, gains `.1`."""
    last = re.search(r"\d{1,9}$", version)
    if not last or re.fullmatch(r"\d{4}-\d\d(-\d\d)?", version):
        return f"{version}.1"
    return version[: last.start()] + str(int(last[0]) + 1).zfill(len(last[0]))
