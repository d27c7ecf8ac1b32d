"""Reads what a record is fitted to."""

from collections.abc import Sequence
from pathlib import Path

from scout_compare.api import read_folders
from scout_core import (
    ConfigError,
    Dossier,
    Fetch,
    SourceSettings,
    Workspace,
    kinds,
    read_yaml,
    structure,
)
from scout_embedding.internal import Labelled
from scout_facts.internal import Answered
from scout_source_file.api import BadRow, read_rows

_FEWEST = 20


def read_labelled(workspace: Workspace, folders: Sequence[Path]) -> list[Labelled]:
    found: list[Labelled] = []
    for project in read_folders(workspace, folders):
        posts = [(each.post, each.relevant) for each in project.examples if each.split != "test"]
        if len({relevant for _, relevant in posts}) < 2:
            raise ConfigError(
                f"{project.folder}: calibrating needs relevant and irrelevant posts outside the "
                "split `test`"
            )
        found.append((project.dossier, posts))
    return found


def read_answered(workspace: Workspace, folder: Path) -> Answered:
    """Each label names the fact that answers its post, or is blank if none does."""
    paths = [folder / name for name in ("dossier.yaml", "posts.jsonl", "labels.csv")]
    if missing := [path.name for path in paths if not path.is_file()]:
        raise ConfigError(f"{folder}: {missing[0]} is missing")
    dossier_file, posts_file, labels_file = paths
    dossier = structure(read_yaml(dossier_file), Dossier, dossier_file)
    settings = SourceSettings(plugin="file", url=str(posts_file))
    batches = workspace.build(kinds.SOURCE, "file", settings).fetch(
        Fetch(dossiers=[dossier], since=workspace.now())
    )
    posts = {post.id: post for batch in batches for post in batch.posts}
    facts, answered = {"", *(fact.id for fact in dossier.facts)}, []
    for row in read_rows(labels_file, ("post_id", "fact", "split")):
        try:
            if isinstance(row, BadRow):
                raise ValueError(row.problem)
            id, fact = row.identifier("post_id"), row.text("fact").strip()
            if id not in posts or fact not in facts:
                raise ValueError(f"there is no fact {fact!r}" if id in posts else f"no post {id!r}")
            if row.text("split").strip().lower() != "test":
                answered.append((posts[id], fact))
        except ValueError as error:
            raise ConfigError(f"{labels_file}, line {row.line}: {error}") from error
    if sum(bool(fact) for _, fact in answered) < _FEWEST:
        raise ConfigError(f"{labels_file}: at least {_FEWEST} posts need a `fact`")
    return dossier, answered
