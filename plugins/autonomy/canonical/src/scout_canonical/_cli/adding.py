"""`scout canonical add`."""

import re
import textwrap
from collections.abc import Sequence

import click

from scout_core import ScoutError, Workspace, json_option, pass_workspace, plural, say, say_json
from scout_docs.api import answer
from scout_paa.api import resolve_actor

from .._new_fact import NewFact, Wording
from .._prefill import Choice, Prefill, prefill_for, prefill_from
from .showing import Line, actor_option

_NUMBERS = re.compile(r"\d{1,4}(?:[ ,]+\d{1,4})*")


@click.command()
@click.argument("id", required=False, type=click.IntRange(1, 2**63 - 1))
@click.option("--project", metavar="P", help="With no ID: the project that --question is about.")
@click.option("--question", type=Line(), help="What it answers. A dossier is never erased.")
@click.option("--text", type=Line(), help="Your own words, or the numbers of sentences: 1,2.")
@click.option("--yes", is_flag=True, help="Ask nothing. It needs --question and --text.")
@actor_option
@json_option
@pass_workspace
def add(
    workspace: Workspace,
    id: int | None,
    project: str | None,
    question: str | None,
    text: str | None,
    yes: bool,
    actor: str | None,
    as_json: bool,
) -> None:
    """Answer the post of an evaluation with a new fact, and draft the posts that wait for it.

    You pick sentences from the docs, or keep your correction, or write your own. Then you see the
    draft, and accept it.
    """
    if (yes or as_json) and not (yes and question and text):
        raise click.UsageError("--json needs --yes, and --yes needs --question and --text")
    evaluation = workspace.evaluation(id) if id else None
    if evaluation and not project:
        project, [row] = evaluation.project, workspace.reader.rows([evaluation])
        start = prefill_for(workspace, workspace.dossier(project), row)
    elif project and question and not evaluation:
        found = answer(workspace, project, [question]) if workspace.dossier(project).docs else ()
        start = prefill_from([each for one in found for each in one.passages], question)
    else:
        raise click.UsageError("give an evaluation's ID, or else --project and --question")

    if not text:
        if evaluation:
            _say_indented(textwrap.shorten(evaluation.post.text[:2000], 600), "> ")
        text = _ask_for_text(start)
    text, passage = _picked(start.choices, text) if _NUMBERS.fullmatch(text) else (text, "")
    question = question or click.prompt(
        "The question that it answers", start.question or None, type=Line()
    )
    wording = Wording(text=text, question=question, passage=passage, keeps_quotation=True)
    fact = NewFact(workspace, project, evaluation, wording, resolve_actor(actor))
    if problems := list(fact.problems()):
        raise ScoutError(" ".join(problems))
    if not yes:
        _confirm(fact)
    added = fact.add()
    if as_json:
        drafted = [each.id for each in added.drafted]
        say_json(added.candidate.as_json() | {"draft": fact.draft, "drafted": drafted})
        return
    say(f"Added the fact {fact.claim.fact_id!r}. {plural(len(added.drafted), 'post')} got a draft.")
    for each in added.drafted:
        say(f"  {each.id:>6}  {textwrap.shorten(each.post.text[:200], 86)}")


def _ask_for_text(start: Prefill) -> str:
    number, picked = 0, []
    for choice in start.choices:
        say(f"\n{choice.passage.title} ({choice.passage.source})")
        for sentence in choice.sentences:
            number += 1
            picked += [str(number)] * (sentence in choice.picked)
            _say_indented(sentence, f"{number:>4}  ")
    say()
    prompt = "The sentences' numbers, or your own words" if start.choices else "The answer"
    return str(click.prompt(prompt, ",".join(picked) or start.text or None, type=Line()))


def _picked(choices: Sequence[Choice], numbers: str) -> tuple[str, str]:
    """Return the text of these sentences, and the id of their passage."""
    offered = dict(enumerate(((c.passage.id, s) for c in choices for s in c.sentences), 1))
    wanted = sorted({int(each) for each in re.findall(r"\d+", numbers)})
    if unknown := [each for each in wanted if each not in offered]:
        raise click.UsageError(f"there is no sentence {unknown[0]}")
    passages, sentences = zip(*(offered[each] for each in wanted), strict=True)
    if len(set(passages)) > 1:
        raise click.UsageError("pick the sentences of one passage, so that the fact has one link")
    return " ".join(sentences), passages[0]


def _confirm(fact: NewFact) -> None:
    say("\nThe draft:")
    _say_indented(fact.draft, "  ")
    say()
    if fact.quotes_the_post:
        warning = "The question is in the author's words, and stays if the post is erased. Keep it?"
        click.confirm(warning, abort=True)
    click.confirm("Is it true, and fit for any reply?", abort=True)


def _say_indented(text: str, first: str) -> None:
    wrapper = textwrap.TextWrapper(96, first, " " * len(first))
    wrapper.break_long_words = wrapper.break_on_hyphens = False  # A link must stay whole.
    say(wrapper.fill(text))
