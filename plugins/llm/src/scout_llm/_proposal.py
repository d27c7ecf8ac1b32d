"""Turns a README into the keys of a dossier, with or without a model."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from attrs import evolve, frozen

from scout_chat.api import Models, Prompt
from scout_core import Fact, ScoutError, Workspace

from . import CALLER
from ._answers import schema_to_send
from ._questions import Answer, Question, Wording, instructions, quoted, size_of
from ._readme import Readme, Sentence
from ._templates import template_for

_SENTENCES_A_CALL = 15
_AFTER_THE_NAME = re.compile(r":\s|\s[-–—|(]")
_AROUND_THE_NAME = re.compile(r"^[^\w.]+|[^\w+#]+$")


@frozen
class Proposed:
    name: str
    description: str
    keywords: tuple[str, ...]
    facts: tuple[Fact, ...]


def as_it_stands(readme: Readme, project: str, file: str) -> Proposed:
    name = _AROUND_THE_NAME.sub("", _AFTER_THE_NAME.split(readme.title)[0])
    name = name if len(name.split()) <= 3 and name.casefold() != "readme" else ""
    facts = (Fact("", each.text, source=f"{file}:{each.line}") for each in readme.sentences)
    description = " ".join(each.text for each in readme.sentences[:2])
    return Proposed(name, description, _distinct([name, project]), _named(facts))


def by_model(workspace: Workspace, readme: Readme, project: str, file: str) -> Proposed:
    """A fact that cites no sentence of the README is dropped."""
    plain, sentences = as_it_stands(readme, project, file), readme.sentences
    questions = list(_questions(workspace, project, plain.name or project, sentences))
    answers = []
    for result in workspace.get(CALLER, "llm").ask(questions):
        if not isinstance(result, Answer):
            raise ScoutError(f"{result.reason}\nNothing was written. --no-model needs no model.")
        answers.append(result.content)
    facts = []
    for fact in (fact for answer in answers for fact in answer["facts"]):
        if 1 <= (number := int(fact["sentence"])) <= len(sentences) and fact["text"].strip():
            cited, text = sentences[number - 1], fact["text"].strip()
            source = f"{file}:{cited.line}" + ("" if text == cited.text else f": {cited.text}")
            facts.append(Fact("", text, questions=_distinct(fact["questions"]), source=source))
    keywords = _distinct([*plain.keywords, *answers[0]["keywords"]])
    description = answers[0]["description"].strip() or plain.description
    return Proposed(plain.name, description, keywords, _named(facts))


def _questions(
    workspace: Workspace, project: str, name: str, sentences: Sequence[Sentence]
) -> Iterator[Question]:
    model = workspace.section(Models).of("draft")
    template = template_for(workspace, "propose", project)
    for start in range(0, len(sentences), _SENTENCES_A_CALL):
        some = enumerate(sentences[start : start + _SENTENCES_A_CALL], start + 1)
        user = quoted(project=name, sentences={number: each.text for number, each in some})
        prompt = Prompt(instructions(template, "propose"), user, schema_to_send("propose"))
        wordings = (Wording(0, prompt),) if size_of(prompt) <= model.max_prompt_tokens else ()
        yield Question(
            phase="propose", project=project, model=model, template=template, wordings=wordings
        )


def _distinct(texts: Iterable[str]) -> tuple[str, ...]:
    firsts: dict[str, str] = {}
    for text in filter(re.compile(r"\w").search, texts):
        firsts.setdefault(text.strip().casefold(), text.strip())
    return tuple(firsts.values())


def _named(facts: Iterable[Fact]) -> tuple[Fact, ...]:
    """Each with an id made of its first long words."""
    named: dict[str, Fact] = {}
    for fact in facts:
        stem = "-".join(re.findall(r"\w{4,}", fact.text.casefold())[:3])[:40] or "fact"
        ids = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        id = next(id for id in ids if id not in named)
        named[id] = evolve(fact, id=id)
    return tuple(named.values())
