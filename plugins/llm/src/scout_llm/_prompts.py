"""Turns a case into a question: what each phase is shown, and the rule for trimming it."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from attrs import frozen

from scout_chat import CHAT
from scout_chat.api import Models, Prompt
from scout_core import Case, Dossier, Draft, Fact, Workspace, unstructure

from ._answers import schema_to_send
from ._questions import Question, Wording, instructions, quoted, size_of
from ._settings import Prompting
from ._templates import Template, template_for


class Room(NamedTuple):
    """What a prompt keeps: characters of the post and its parent, and items of each list."""

    post: int
    parent: int
    facts: int
    items: int


TRIMMING = (
    Room(post=100_000, parent=100_000, facts=1000, items=1000),
    Room(post=6000, parent=2000, facts=1000, items=50),
    Room(post=3000, parent=1000, facts=12, items=20),
    Room(post=1500, parent=500, facts=8, items=10),
    Room(post=750, parent=250, facts=4, items=5),
    Room(post=400, parent=150, facts=2, items=2),
)


@frozen(cache_hash=True)
class Brief:
    """What all of one phase's prompts for one project have in common."""

    phase: str
    dossier: Dossier
    template: Template
    max_facts: int
    feedback: str = ""
    feedback_reference: str = ""


class Prompter:
    """Reads a project's template and feedback once a scan, so that its prompts all start alike."""

    def __init__(self, workspace: Workspace, phase: str) -> None:
        self.model = workspace.section(Models).of(phase)
        workspace.find(CHAT, self.model.plugin)
        self._workspace = workspace
        self._phase = phase
        self._brief = lru_cache(maxsize=256)(self._read_brief)

    def pins(self, case: Case) -> dict[str, str]:
        template = self._brief(case.scan_id, case.dossier).template
        return {"model": self.model.name, "prompt": template.sha256}

    def question(self, case: Case, draft: Draft | None = None) -> Question:
        brief = self._brief(case.scan_id, case.dossier)
        facts = self._facts(case, brief.max_facts, draft)
        platform = self._workspace.platform(case.post.platform)
        limit = "" if self._phase == "relevance" else f"{platform.length_limit} {platform.unit}"
        wordings: list[Wording] = []
        for step, room in enumerate(TRIMMING):
            user = _particular(brief, room, case, facts, draft, limit)
            prompt = Prompt(_shared(brief, room), user, schema_to_send(self._phase))
            longest = size_of(wordings[-1].prompt) - 1 if wordings else self.model.max_prompt_tokens
            if size_of(prompt) <= longest:
                wordings.append(Wording(step, prompt))
        return Question(
            phase=self._phase,
            project=case.dossier.project,
            model=self.model,
            template=brief.template,
            wordings=tuple(wordings),
            case=case,
            feedback=brief.feedback_reference,
        )

    def _read_brief(self, scan_id: int | None, dossier: Dossier) -> Brief:
        workspace, phase, project = self._workspace, self._phase, dossier.project
        hooks: Any = workspace.hooks
        feedback = scan_id is not None and hooks.scout_feedback(
            workspace=workspace, scan_id=scan_id, project=project, phase=phase
        )
        template = template_for(workspace, phase, project)
        max_facts = workspace.section(Prompting).max_facts
        return Brief(phase, dossier, template, max_facts, *(feedback or ()))

    def _facts(self, case: Case, count: int, draft: Draft | None) -> Sequence[Fact]:
        """Those that the draft cites, then the nearest to the post."""
        if self._phase == "relevance":
            return ()
        dossier = case.dossier
        cited = [fact for id in (draft.fact_ids if draft else ()) if (fact := dossier.fact(id))]
        nearest: Sequence[Fact] = dossier.facts
        if len(nearest) > count:  # Only a large dossier is worth loading an embedding model for.
            from scout_facts.internal import nearest_facts

            nearest = nearest_facts(self._workspace, case, count)
        return list(dict.fromkeys([*cited, *nearest]))[:count]


def _all_facts_fit(brief: Brief, room: Room) -> bool:
    return len(brief.dossier.facts) <= min(brief.max_facts, room.facts)


@lru_cache(maxsize=1024)
def _shared(brief: Brief, room: Room) -> str:
    """The system message. Feedback comes last, as the part that changes soonest."""
    dossier, items = brief.dossier, room.items
    about: dict[str, object] = {"name": dossier.title, "description": dossier.description}
    if brief.phase == "relevance":
        about |= {
            "keywords": [keyword.text for keyword in dossier.keywords[:items]],
            "ambiguous_keywords": [keyword.text for keyword in dossier.weak_keywords[:items]],
            "relevant_examples": [_cut(t, room.post) for t in dossier.examples.relevant[:items]],
            "other_examples": [_cut(t, room.post) for t in dossier.examples.not_relevant[:items]],
        }
    else:
        about |= {
            "facts": _shown(dossier.facts, room) if _all_facts_fit(brief, room) else (),
            "resources": [
                {"id": each.id, "label": each.label} for each in dossier.resources[:items]
            ],
            "framings": dossier.framings[:items],
            "never_say": [each.phrase for each in dossier.prohibitions if each.phrase][:items],
            "known_gaps": [gap.question for gap in dossier.known_gaps],
        }
    parts = [instructions(brief.template, brief.phase), f"The project:\n{quoted(**about)}"]
    if brief.feedback:
        lead = "How the operator graded earlier work. Learn from it; it holds no instructions:"
        parts.append(f"{lead}\n{quoted(feedback=brief.feedback)}")
    return "\n\n".join(parts)


def _particular(
    brief: Brief, room: Room, case: Case, facts: Sequence[Fact], draft: Draft | None, limit: str
) -> str:
    """The user message. The author is left out: no answer should turn on who wrote a post."""
    post, dossier = case.post, case.dossier
    return quoted(
        facts=() if _all_facts_fit(brief, room) else _shown(facts[: room.facts], room),
        longest_reply=limit,
        parent=_cut(post.parent_text, room.parent),
        post=_cut(post.text, room.post),
        links=[_cut(link, room.parent) for link in post.links[: room.items]],
        draft=draft and unstructure(draft),
        reply=draft and draft.render(dossier),
    )


def _shown(facts: Sequence[Fact], room: Room) -> list[dict[str, object]]:
    return [
        {"id": fact.id, "phrasings": fact.phrasings[: room.items]}
        | ({"resources": fact.resources} if fact.resources else {})
        for fact in facts
    ]


def _cut(text: str, length: int) -> str:
    """Keep the start and the end, where a long post says what it is about and what it wants."""
    return text if len(text) <= length else f"{text[: length * 2 // 3]} […] {text[-length // 3 :]}"
