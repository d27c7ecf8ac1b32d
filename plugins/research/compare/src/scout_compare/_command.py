"""`scout compare`."""

from collections.abc import Sequence
from pathlib import Path

import click

from scout_core import ConfigError, Workspace, json_option, log, pass_workspace, say, say_json

from ._comparison import Comparer
from ._evaluators import is_evaluator
from ._per_post import SUFFIXES, write_scores
from ._plot import plot
from ._table import table


@click.command()
@click.argument("words", metavar="FOLDER...", nargs=-1, required=True)
@click.option(
    "--evaluator",
    "names",
    metavar="NAME...",
    multiple=True,
    help="An evaluator, or a YAML file of settings to lay over scout.yaml. The first is the "
    "baseline. [default: keywords, and the configured one]",
)
@click.option(
    "--split",
    metavar="NAME",
    help="Score the labels of this split, or `all`. [default: test, if the labels have splits]",
)
@click.option(
    "--grades",
    metavar="N",
    type=click.IntRange(min=0),
    default=0,
    help="First give each evaluator N grades from the split `grade`, and show how it learns.",
)
@click.option(
    "--plot",
    "picture",
    metavar="FILE.svg",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="Also draw precision against recall.",
)
@click.option(
    "--per-post",
    "scores",
    metavar="FILE",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="Also write each evaluator's score for each post, as .csv or .jsonl.",
)
@json_option
@pass_workspace
def compare(
    workspace: Workspace,
    words: Sequence[str],
    names: Sequence[str],
    split: str | None,
    grades: int,
    picture: Path | None,
    scores: Path | None,
    as_json: bool,
) -> None:
    """Score evaluators on labelled posts, and show how sure each difference is.

    A FOLDER holds dossier.yaml, posts.jsonl and labels.csv (post_id, relevant, and perhaps split),
    or holds folders that do. No workspace is needed. If there is one, its settings are used and
    its data is left alone.
    """
    if picture and (picture.suffix.lower() != ".svg" or not picture.parent.is_dir()):
        raise ConfigError(f"--plot {picture}: name a .svg file, in a folder that exists")
    if scores and (scores.suffix.lower() not in SUFFIXES or not scores.parent.is_dir()):
        raise ConfigError(
            f"--per-post {scores}: name a .csv or .jsonl file, in a folder that exists"
        )
    folders, more_names = _split_arguments(workspace, words)
    comparison = Comparer(workspace)(folders, [*names, *more_names], split, grades)
    results, skipped = comparison.results, comparison.skipped

    if as_json:
        say_json(comparison.summary())
    else:
        say("\n".join(table(results)))
    if picture:
        picture.write_text(plot(results), encoding="utf-8")
        log.info("Wrote %s", picture)
    if scores:
        write_scores(scores, list(comparison.posts()))
        log.info("Wrote %s", scores)
    if skipped or any(result.mean.failed or result.mean.postponed for result in results):
        click.get_current_context().exit(3)


def _split_arguments(workspace: Workspace, words: Sequence[str]) -> tuple[list[Path], list[str]]:
    """Separate folders from evaluators: in `FOLDER --evaluator a b`, click takes `b` for a
    folder."""
    folders = [Path(word) for word in words if Path(word).is_dir()]
    names = [word for word in words if not Path(word).is_dir()]
    for name in names:
        if not folders or not is_evaluator(workspace, name):
            raise ConfigError(f"{name}: no such folder" + (" or evaluator" if folders else ""))
    return folders, names
