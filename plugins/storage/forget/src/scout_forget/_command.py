"""`scout forget`."""

import html
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import click

from scout_core import (
    Deletion,
    Erasure,
    Workspace,
    json_option,
    pass_workspace,
    plural,
    say,
    say_json,
)
from scout_store_sql.api import SqlStore

_PREFIX_LENGTH = 40
"""Only the start of a text is looked for, because a digest may cut it short."""
_SHORTEST_PREFIX = 12
"""A shorter text would be found in other posts too."""


@click.command()
@click.option(
    "--author",
    "authors",
    metavar="NAME",
    multiple=True,
    required=True,
    help="A handle or an id, as `list` shows it. Repeat for more.",
)
@click.option("--platform", help="Only on this platform. [default: on all]")
@click.option("--dry-run", is_flag=True, help="Say what would be erased, and erase nothing.")
@json_option
@pass_workspace
def forget(
    workspace: Workspace, authors: Sequence[str], platform: str | None, dry_run: bool, as_json: bool
) -> None:
    """Erase all that an author wrote, with their name, for good.

    Today's digest is written again. Older digests and backups are yours to delete: it lists them.
    """
    authors = [author.strip() for author in authors]
    if not all(author.lstrip("@") for author in authors):
        raise click.BadParameter("it is empty", param_hint="--author")
    deletions = [Deletion(platform and platform.lower(), author=author) for author in authors]
    store = workspace.store
    with store.transaction():
        erasure = _preview(workspace, deletions)
        names, texts = _names_and_texts(workspace, erasure)
        if not dry_run:
            workspace.erase(*deletions)
    if not dry_run:
        if isinstance(store, SqlStore):
            store.db.scrub(thoroughly=True)
        workspace.hooks.scout_refresh(workspace=workspace)

    digests = list(_digests_holding(workspace.root / "digests", {*authors, *names}, texts))
    backups = store.db.backups() if isinstance(store, SqlStore) else []
    posts = len(erasure.post_keys)
    if as_json:
        files = {"digests": list(map(str, digests)), "backups": list(map(str, backups))}
        say_json({"posts": posts, **files})
        return
    whom = " or ".join(authors)
    if posts:
        say(f"{'Would erase' if dry_run else 'Erased'} {plural(posts, 'post')} by {whom}.")
    else:
        say(f"No stored post is by {whom}. `{workspace.command} list --all` shows the authors.")
    if dry_run:
        _list("These digests hold their text or name. Only today's would be rewritten:", digests)
    else:
        _list("These digests still hold their text or name. Delete them to finish:", digests)
    _list("These backups hold whatever was stored when they were made:", backups)


class _Rollback(Exception):
    pass


def _preview(workspace: Workspace, deletions: Sequence[Deletion]) -> Erasure:
    """Find what the deletions would erase, by erasing it in a transaction that is rolled back."""
    with suppress(_Rollback), workspace.store.transaction():
        erasure = workspace.store.erase(deletions)
        raise _Rollback
    return erasure


def _names_and_texts(workspace: Workspace, erasure: Erasure) -> tuple[set[str], set[str]]:
    """The names and texts that a digest may have shown, those quoted by replies included."""
    names, texts, erased = set(), set(), set(erasure.post_keys)
    for evaluation in workspace.store.evaluations(erasure.evaluation_ids):
        if evaluation.post_key in erased:
            names.add(evaluation.post.author)
            texts.add(evaluation.post.text)
        else:
            texts.add(evaluation.post.parent_text)
    return names, texts


def _digests_holding(
    folder: Path, names: Collection[str], texts: Collection[str]
) -> Iterator[Path]:
    """Only letters and digits are compared, because no format escapes those."""
    patterns = [_whole_name(name) for name in names if _words(name)]
    prefixes = {"".join(_words(text))[:_PREFIX_LENGTH] for text in texts}
    prefixes = {prefix for prefix in prefixes if len(prefix) >= _SHORTEST_PREFIX}
    for path in sorted(path for path in folder.rglob("*") if path.is_file()):
        content = path.read_text(encoding="utf-8", errors="replace")
        if path.suffix == ".html":
            content = re.sub(r"<[^<>]*>", " ", content)
        content = html.unescape(content).casefold().replace("\\", "")
        letters = "".join(_words(content))
        if any(name.search(content) for name in patterns) or any(p in letters for p in prefixes):
            yield path


def _whole_name(name: str) -> re.Pattern[str]:
    """Match `ada`, but not within a longer handle such as `ada-builds.example` or `not_ada`."""
    words = r"[\W_]+".join(_words(name))
    return re.compile(rf"(?<![^\W_])(?<![^\W_][-._]){words}(?![-._]?[^\W_])")


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def _list(heading: str, paths: Sequence[Path]) -> None:
    if paths:
        say("\n  ".join([heading, *map(str, paths)]))
