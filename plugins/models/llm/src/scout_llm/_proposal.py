"""Has a model improve a dossier that was proposed from a README."""

from collections.abc import Iterable, Iterator

from attrs import evolve

from scout_chat.api import Models, Prompt
from scout_core import Dossier, Fact, Keyword, ScoutError, Workspace
from scout_dossiers.api import fact_id

from . import CALLER
from ._answers import schema_to_send
from ._questions import Answer, Question, Wording, instructions, quoted, size_of
from ._templates import template_for

_SENTENCES_A_CALL = 15


def improved(workspace: Workspace, dossier: Dossier) -> Dossier | None:
    """Return None if no model is configured. A fact that cites no sentence is dropped."""
    models, sentences = workspace.section(Models), dossier.proposed_facts
    if not (models.name or models.draft.name):
        return None
    answers = []
    for result in workspace.get(CALLER, "llm").ask(list(_questions(workspace, dossier))):
        if not isinstance(result, Answer):
            raise ScoutError(f"{result.reason}\nNothing was written. --no-model needs no model.")
        answers.append(result.content)
    facts: dict[str, Fact] = {}
    for fact in (fact for answer in answers for fact in answer["facts"]):
        if 1 <= (number := int(fact["sentence"])) <= len(sentences) and fact["text"].strip():
            cited, text = sentences[number - 1], fact["text"].strip()
            is_traceable = text == cited.text or ": " in cited.source
            source = cited.source if is_traceable else f"{cited.source}: {cited.text}"
            id = fact_id(text, facts)
            facts[id] = Fact(id, text, questions=_distinct(fact["questions"]), source=source)
    keywords = _distinct([*(each.text for each in dossier.keywords), *answers[0]["keywords"]])
    return evolve(
        dossier,
        description=answers[0]["description"].strip() or dossier.description,
        keywords=tuple(map(Keyword, keywords)),
        proposed_facts=tuple(facts.values()),
    )


def _questions(workspace: Workspace, dossier: Dossier) -> Iterator[Question]:
    project, sentences = dossier.project, dossier.proposed_facts
    model = workspace.section(Models).of("draft")
    template = template_for(workspace, "propose", project)
    for start in range(0, len(sentences), _SENTENCES_A_CALL):
        some = enumerate(sentences[start : start + _SENTENCES_A_CALL], start + 1)
        user = quoted(project=dossier.title, sentences={number: each.text for number, each in some})
        prompt = Prompt(instructions(template, "propose"), user, schema_to_send("propose"))
        wordings = (Wording(0, prompt),) if size_of(prompt) <= model.max_prompt_tokens else ()
        yield Question(
            phase="propose", project=project, model=model, template=template, wordings=wordings
        )


def _distinct(texts: Iterable[str]) -> tuple[str, ...]:
    firsts: dict[str, str] = {}
    for text in texts:
        if any(map(str.isalnum, text)):
            firsts.setdefault(text.strip().casefold(), text.strip())
    return tuple(firsts.values())
