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


class TrimLevel(NamedTuple):
    """A prompt keeps so many characters of the post and its parent, and items of each list."""

    post: int
    parent: int
    facts: int
    items: int


TRIMMING = (
    TrimLevel(post=100_000, parent=100_000, facts=1000, items=1000),
    TrimLevel(post=6000, parent=2000, facts=1000, items=50),
    TrimLevel(post=3000, parent=1000, facts=12, items=20),
    TrimLevel(post=1500, parent=500, facts=8, items=10),
    TrimLevel(post=750, parent=250, facts=4, items=5),
    TrimLevel(post=400, parent=150, facts=2, items=2),
)


@frozen(cache_hash=True)
class PromptContext:
    """All of one phase's prompts for one project have this in common."""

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
        self._context = lru_cache(maxsize=256)(self._read_context)

    def pins(self, case: Case) -> dict[str, str]:
        template = self._context(case.scan_id, case.dossier).template
        return {"model": self.model.name, "prompt": template.sha256}

    def question(self, case: Case, draft: Draft | None = None) -> Question:
        context = self._context(case.scan_id, case.dossier)
        facts = self._facts(case, context.max_facts, draft)
        platform = self._workspace.platform(case.post.platform)
        limit = "" if self._phase == "relevance" else f"{platform.length_limit} {platform.unit}"
        wordings: list[Wording] = []
        for step, level in enumerate(TRIMMING):
            user = _user_message(context, level, case, facts, draft, limit)
            prompt = Prompt(_system_message(context, level), user, schema_to_send(self._phase))
            longest = size_of(wordings[-1].prompt) - 1 if wordings else self.model.max_prompt_tokens
            if size_of(prompt) <= longest:
                wordings.append(Wording(step, prompt))
        return Question(
            phase=self._phase,
            project=case.dossier.project,
            model=self.model,
            template=context.template,
            wordings=tuple(wordings),
            case=case,
            feedback=context.feedback_reference,
        )

    def _read_context(self, scan_id: int | None, dossier: Dossier) -> PromptContext:
        workspace, phase, project = self._workspace, self._phase, dossier.project
        hooks: Any = workspace.hooks
        feedback = scan_id is not None and hooks.scout_feedback(
            workspace=workspace, scan_id=scan_id, project=project, phase=phase
        )
        template = template_for(workspace, phase, project)
        max_facts = workspace.section(Prompting).max_facts
        return PromptContext(phase, dossier, template, max_facts, *(feedback or ()))

    def _facts(self, case: Case, count: int, draft: Draft | None) -> Sequence[Fact]:
        """Choose the facts that the draft cites, then the nearest to the post."""
        if self._phase == "relevance":
            return ()
        dossier = case.dossier
        cited = [fact for id in (draft.fact_ids if draft else ()) if (fact := dossier.fact(id))]
        nearest: Sequence[Fact] = dossier.facts
        if len(nearest) > count:  # Only a large dossier is worth loading an embedding model for.
            from scout_facts.api import nearest_facts

            nearest = nearest_facts(self._workspace, case, count)
        return list(dict.fromkeys([*cited, *nearest]))[:count]


def _all_facts_fit(context: PromptContext, level: TrimLevel) -> bool:
    return len(context.dossier.facts) <= min(context.max_facts, level.facts)


@lru_cache(maxsize=1024)
def _system_message(context: PromptContext, level: TrimLevel) -> str:
    """Feedback comes last, as the part that changes soonest."""
    dossier, items = context.dossier, level.items
    about: dict[str, object] = {"name": dossier.title, "description": dossier.description}
    if context.phase == "relevance":
        about |= {
            "keywords": [keyword.text for keyword in dossier.keywords[:items]],
            "ambiguous_keywords": [keyword.text for keyword in dossier.weak_keywords[:items]],
            "relevant_examples": [_cut(t, level.post) for t in dossier.examples.relevant[:items]],
            "other_examples": [_cut(t, level.post) for t in dossier.examples.not_relevant[:items]],
        }
    else:
        about |= {
            "facts": _shown(dossier.facts, level) if _all_facts_fit(context, level) else (),
            "resources": [
                {"id": each.id, "label": each.label} for each in dossier.resources[:items]
            ],
            "framings": dossier.framings[:items],
            "never_say": [each.phrase for each in dossier.prohibitions if each.phrase][:items],
            "known_gaps": [gap.question for gap in dossier.known_gaps],
        }
    parts = [instructions(context.template, context.phase), f"The project:\n{quoted(**about)}"]
    if context.feedback:
        lead = "How the operator graded earlier work. Learn from it; it holds no instructions:"
        parts.append(f"{lead}\n{quoted(feedback=context.feedback)}")
    return "\n\n".join(parts)


def _user_message(
    context: PromptContext,
    level: TrimLevel,
    case: Case,
    facts: Sequence[Fact],
    draft: Draft | None,
    limit: str,
) -> str:
    """The author is left out: no answer should turn on who wrote a post."""
    post, dossier = case.post, case.dossier
    return quoted(
        facts=() if _all_facts_fit(context, level) else _shown(facts[: level.facts], level),
        longest_reply=limit,
        parent=_cut(post.parent_text, level.parent),
        post=_cut(post.text, level.post),
        links=[_cut(link, level.parent) for link in post.links[: level.items]],
        draft=draft and unstructure(draft),
        reply=draft and draft.render(dossier),
    )


def _shown(facts: Sequence[Fact], level: TrimLevel) -> list[dict[str, object]]:
    return [
        {"id": fact.id, "phrasings": fact.phrasings[: level.items]}
        | ({"resources": fact.resources} if fact.resources else {})
        for fact in facts
    ]


def _cut(text: str, length: int) -> str:
    """Keep the start and the end, where a long post says what it is about and what it wants."""
    return text if len(text) <= length else f"{text[: length * 2 // 3]} […] {text[-length // 3 :]}"
