"""Labelled folders: a dossier, posts, and a label for each post."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from attrs import frozen

from scout_core import (
    ConfigError,
    Dossier,
    Fetch,
    Post,
    SourceSettings,
    Workspace,
    kinds,
    log,
    read_yaml,
    structure,
)
from scout_source_file.api import BadRow, Row, read_rows

_SKIPS_SHOWN = 20


@frozen
class Example:
    post: Post
    relevant: bool
    split: str


@frozen
class Labelled:
    folder: Path
    dossier: Dossier
    examples: tuple[Example, ...]
    skipped: int
    """How many posts and labels could not be read."""

    def split(self, name: str | None) -> list[Example]:
        """Return a split's examples. The default is `test`, or all if the labels have no splits."""
        splits = {example.split for example in self.examples} - {""}
        name = (name or ("test" if splits else "all")).lower()
        if name != "all" and name not in splits:
            known = ", ".join([*sorted(splits), "all"])
            raise ConfigError(
                f"{self.folder}: no label has the split {name!r}; --split can be {known}"
            )
        return [example for example in self.examples if name in ("all", example.split)]

    def training(self, scored: str | None, grades: int) -> list[Example]:
        """The examples that may be given as grades. They are never among those scored."""
        if not grades:
            return []
        training = [example for example in self.examples if example.split == "grade"]
        if len(training) < grades:
            raise ConfigError(
                f"{self.folder}: --grades {grades} needs that many labels whose split is `grade`, "
                f"and there are {len(training)}"
            )
        if (scored or "").lower() in ("grade", "all"):
            raise ConfigError(f"--split {scored} would score the posts that --grades teaches with")
        return training


def read_folders(workspace: Workspace, paths: Sequence[Path]) -> list[Labelled]:
    """Read labelled projects. Each path is a project's folder, or a folder of such folders."""
    folders = {found.resolve(): found for path in paths for found in _project_folders(path)}
    projects: dict[str, Labelled] = {}
    for folder in folders.values():
        labelled = _read_folder(workspace, folder)
        name = labelled.dossier.project
        if (twin := projects.setdefault(name, labelled)) is not labelled:
            raise ConfigError(f"{twin.folder} and {folder} both hold {name!r}; compare them apart")
    return list(projects.values())


def _project_folders(path: Path) -> list[Path]:
    if not path.is_dir():
        raise ConfigError(f"{path}: no such folder")
    for candidates in ([path], sorted(path.glob("[!.]*/"))):
        if found := [
            each for each in candidates if _file(each, "labels") or _file(each, "dossier")
        ]:
            return found
    raise ConfigError(
        f"{path}: neither it nor a folder in it has dossier.yaml, posts.jsonl and labels.csv"
    )


_SUFFIXES = {
    "dossier": (".yaml", ".yml"),
    "posts": (".jsonl", ".json", ".csv", ".tsv"),
    "labels": (".csv", ".tsv", ".jsonl", ".json"),
}


def _file(folder: Path, stem: str) -> Path | None:
    files = {path.name.lower(): path for path in folder.iterdir()}
    return next((files[stem + end] for end in _SUFFIXES[stem] if stem + end in files), None)


def _needed(folder: Path, stem: str) -> Path:
    if (path := _file(folder, stem)) is None:
        raise ConfigError(f"{folder}: {stem}{_SUFFIXES[stem][0]} is missing")
    return path


def _read_folder(workspace: Workspace, folder: Path) -> Labelled:
    dossier_file, posts_file, labels_file = (_needed(folder, stem) for stem in _SUFFIXES)
    dossier = structure(read_yaml(dossier_file), Dossier, dossier_file)
    complaints = workspace.hooks.scout_check_dossier(dossier=dossier)
    if problems := [f"{dossier_file}: {problem}" for some in complaints for problem in some]:
        raise ConfigError("\n".join(problems))

    source = workspace.build(
        kinds.SOURCE, "file", SourceSettings(plugin="file", url=str(posts_file))
    )
    posts: dict[str, dict[str, Post]] = defaultdict(dict)
    for batch in source.fetch(Fetch(dossiers=[dossier], since=workspace.now())):
        problems += batch.skipped
        for post in batch.posts:
            posts[post.id][post.platform] = post

    examples = []
    for item in _examples(labels_file, posts):
        if isinstance(item, BadRow):
            problems.append(f"{labels_file}, line {item.line}: {item.problem}")
        else:
            examples.append(item)
    for problem in problems[:_SKIPS_SHOWN]:
        log.warning("skipped %s", problem)
    if len(problems) > _SKIPS_SHOWN:
        log.warning("%s: %d more rows were skipped", folder, len(problems) - _SKIPS_SHOWN)
    if not examples:
        raise ConfigError(f"{labels_file}: labels no post; it needs post_id and relevant columns")
    return Labelled(folder, dossier, tuple(examples), len(problems))


def _examples(path: Path, posts: dict[str, dict[str, Post]]) -> Iterator[Example | BadRow]:
    labels: dict[Post, dict[Example, int]] = defaultdict(dict)
    for row in read_rows(path, ("post_id", "relevant", "split", "platform")):
        if isinstance(row, BadRow):
            yield row
            continue
        try:
            example = _example(row, posts)
        except ValueError as error:
            yield BadRow(row.line, str(error))
        else:
            labels[example.post].setdefault(example, row.line)
    for given in labels.values():
        if len(given) == 1:
            yield from given
        else:
            first, second, *_ = given.values()
            yield BadRow(second, f"line {first} labels this post differently, so neither is used")


def _example(row: Row, posts: dict[str, dict[str, Post]]) -> Example:
    id, relevant = row.identifier("post_id"), row.flag("relevant")
    if not id or relevant is None:
        raise ValueError(f"{'relevant' if id else 'post_id'} is missing")
    platform = row.text("platform").strip().lower()
    found = [post for name, post in posts.get(id, {}).items() if platform in ("", name)]
    if not found:
        raise ValueError(f"no post has the id {id[:80]!r}")
    if len(found) > 1:
        raise ValueError(f"several platforms have a post {id[:80]!r}; add a platform column")
    return Example(found[0], relevant, row.text("split").strip().lower())
