"""Turns a README, and what a project's folder says of itself, into a dossier."""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import count
from pathlib import Path
from typing import cast

from scout_core import Docs, Dossier, Fact, Keyword, ScoutError, Workspace, log, structure

from . import Hooks
from ._folder import Project, read_project
from ._readme import Block, read_blocks
from ._sentences import Sentence, name_pattern, standalone_sentences, tagline

_MOST_FACTS = 120
_LONG_ENOUGH = 120
"""A description of this many characters is given no further sentence."""
_AFTER_THE_NAME = re.compile(r"[:,]\s|\s[-–—|(]|\sv?\d+\.\d")
_AROUND_THE_NAME = re.compile(r"(?i)^[^\w.]+|^(?:welcome to|about|what is) |[^\w+#]+$")


def propose_dossier(
    workspace: Workspace,
    project: str,
    *,
    path: Path | str | None = None,
    text: str = "",
    description: str = "",
    use_model: bool = True,
) -> Dossier:
    """Propose a dossier from a README's or a folder's `path`, or from a README's `text`.

    A `description` stands in for the README's. Nothing is saved: `workspace.add_dossier` does that.
    Raises `ScoutError` if there is nothing to go on, or if a configured model fails.
    """
    structure({"project": project, "keywords": [project]}, Dossier, "project add")
    source = Project(readme=text) if path is None else read_project(Path(path))
    blocks = read_blocks(source.readme, source.readme_name)
    name = _name(blocks, source.name or project)
    sentences = standalone_sentences(blocks, name)
    summaries = [source.summary, tagline(blocks, name)]
    description = description or _description(summaries, sentences, name)
    if not description:
        raise ScoutError(
            f"{path or 'The README'}: found no sentence that describes the project; "
            "give a description too"
        )
    if len(sentences) > _MOST_FACTS:
        last = sentences[_MOST_FACTS - 1].line
        log.warning("%s: took %d sentences, up to line %d", source.readme_name, _MOST_FACTS, last)
    docs = [Docs(_relative(source.docs, workspace.root), source.docs_url)] if source.docs else []
    dossier = Dossier(
        project=project,
        name=name,
        description=description,
        keywords=tuple(map(Keyword, _distinct([name, source.name or project]))),
        docs=tuple(docs),
        proposed_facts=_facts(sentences[:_MOST_FACTS], source.readme_name),
    )
    if not (use_model and sentences):
        return dossier
    hooks = cast(Hooks, workspace.hooks)
    return hooks.scout_improve_dossier(workspace=workspace, dossier=dossier) or dossier


def fact_id(text: str, taken: Collection[str]) -> str:
    """Make an id of the text's first long words, with a number if that is `taken`."""
    stem = "-".join(re.findall(r"\w{4,}", text.casefold())[:3])[:40] or "fact"
    ids = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(id for id in ids if id not in taken)


def _name(blocks: Sequence[Block], package: str) -> str:
    """The first heading may be "Donations", so the rest must bear out that it is a name."""
    prose = [block.text for block in blocks if not block.level]
    heading = next((block.text for block in blocks if block.level), "")
    title = _AROUND_THE_NAME.sub("", _AFTER_THE_NAME.split(heading)[0])
    if 0 < len(title.split()) <= 3:
        letters, known = (re.sub(r"[\W_]", "", each.casefold()) for each in (title, package))
        is_defined = any(text.startswith((f"{title} is a", f"{title} is the")) for text in prose)
        if is_defined or letters == known or (known in letters and " " not in title):
            return title
    spellings = Counter(name_pattern(package).findall(" ".join(prose)))
    return next((spelling for spelling, _ in spellings.most_common(1)), package)


def _description(summaries: Sequence[str], sentences: Sequence[Sentence], name: str) -> str:
    """Use the project's own summary, then what says what it is, then whatever comes first."""
    definition = re.compile(rf"{name_pattern(name).pattern} is (?:an?|the) ")
    texts = [each.text for each in sentences]
    chosen: list[str] = []
    naming = list(filter(name_pattern(name).search, texts))
    definitions = filter(definition.match, naming[:10])
    for text in filter(None, [*summaries, *definitions, *texts[:1], *naming[:2]]):
        words, said = _words(text), _words(" ".join([name, *chosen]))
        if len(words - said) > len(words) / 2 and len(" ".join(chosen)) < _LONG_ENOUGH:
            chosen.append(text if text.endswith(tuple(".!。")) else f"{text}.")
    return " ".join(chosen)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w{3,}", text.casefold()))


def _facts(sentences: Iterable[Sentence], file: str) -> tuple[Fact, ...]:
    facts: dict[str, Fact] = {}
    for each in sentences:
        source = f"{file}:{each.line}" + (f": {each.written}" if each.written != each.text else "")
        id = fact_id(each.text, facts)
        facts[id] = Fact(id, each.text, source=source)
    return tuple(facts.values())


def _distinct(texts: Sequence[str]) -> list[str]:
    firsts = {text.casefold(): text for text in reversed(texts)}
    return [text for text in dict.fromkeys(texts) if firsts[text.casefold()] == text]


def _relative(folder: Path, root: Path) -> str:
    return Path(os.path.relpath(folder.resolve(), root.resolve())).as_posix()
