"""A dossier, and each of its facts, as the fields of a form."""

from collections.abc import Mapping
from operator import attrgetter
from typing import Any

from scout_core import Dossier, Fact, structure, unstructure
from scout_dossiers.api import fact_id
from scout_web.api import current_workspace

from ._docs_field import docs_field, typed_docs
from ._forms import Field, as_lines, from_lines

_LISTS = {
    "keywords": ("Keywords", "Sources are searched for these."),
    "weak_keywords": ("Weak keywords", "They find posts, but also have another sense."),
    "rivals": ("Rivals", "Someone who wants an alternative to one of these is relevant."),
    "exclude": ("Never relevant with", "A post that has one of these words is dropped."),
    "examples.relevant": ("Examples that are relevant", ""),
    "examples.not_relevant": ("Examples that are not", ""),
    "team": ("The team", "A reply from one of these authors marks a post as answered."),
    "mute": ("Muted authors", ""),
}


def dossier_fields(dossier: Dossier) -> list[Field]:
    about = "What the project is, and which posts you want to see."
    return [
        Field("name", "Name", dossier.title),
        Field("description", "Description", dossier.description, "text", about),
        *(
            Field(name, label, as_lines(_by_text(dossier, name)), "lines", hint)
            for name, (label, hint) in _LISTS.items()
        ),
        docs_field(dossier),
    ]


def with_changes(dossier: Dossier, typed: Mapping[str, str]) -> Dossier:
    data = unstructure(dossier)
    for name, text in typed.items():
        section, _, key = name.rpartition(".")
        owner = data.setdefault(section, {}) if section else data
        if name == "docs":
            owner[key] = typed_docs(current_workspace().root, dossier, text)
        else:
            owner[key] = from_lines(text, _by_text(dossier, name)) if name in _LISTS else text
    return structure(data, Dossier, "the dossier")


def _by_text(dossier: Dossier, name: str) -> dict[str, Any]:
    """Each item of a list as data, by the text that stands for it in the form."""
    items = attrgetter(name)(dossier)
    return dict((i, i) if isinstance(i, str) else (i.text, unstructure(i)) for i in items)


def fact_fields(fact: Fact | None) -> list[Field]:
    text, questions, phrasings = (
        (fact.text, fact.questions, fact.safe_phrasings) if fact else ("", (), ())
    )
    return [
        Field("text", "The fact", text, "text", "A draft says this word for word.", required=True),
        Field("questions", "Questions that it answers", as_lines(questions), "lines"),
        Field("safe_phrasings", "Other ways to say it", as_lines(phrasings), "lines"),
    ]


def with_fact(dossier: Dossier, fact: Fact | None, typed: Mapping[str, str]) -> Dossier:
    """The dossier with this fact changed, or with a new one."""
    data = unstructure(dossier)
    facts = data["facts"] = list(data.get("facts", ()))
    if not fact:
        taken = {each.id for each in dossier.facts + dossier.proposed_facts}
        facts.append({"id": fact_id(typed.get("text", ""), taken)})
    entry = facts[dossier.facts.index(fact) if fact else -1]
    for name, text in typed.items():
        entry[name] = text if name == "text" else from_lines(text)
    return structure(data, Dossier, "the dossier")
