"""`scout compare`."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from itertools import product
from pathlib import Path

import click

from scout_core import ConfigError, Workspace, json_option, log, pass_workspace, say, say_json

from ._contenders import is_evaluator, workspace_for
from ._folders import Labelled, read_folders
from ._plot import plot
from ._results import first_failure, results_of
from ._table import table
from ._teaching import milestones, taught
from ._trial import Bench, Trial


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
@json_option
@pass_workspace
def compare(
    workspace: Workspace,
    words: Sequence[str],
    names: Sequence[str],
    split: str | None,
    grades: int,
    picture: Path | None,
    as_json: bool,
) -> None:
    """Score evaluators on labelled posts, and show how sure each difference is.

    A FOLDER holds dossier.yaml, posts.jsonl and labels.csv (post_id, relevant, and perhaps split),
    or holds folders that do. No workspace is needed. If there is one, its settings are used and
    its data is left alone.
    """
    if picture and (picture.suffix.lower() != ".svg" or not picture.parent.is_dir()):
        raise ConfigError(f"--plot {picture}: name a .svg file, in a folder that exists")
    configured = workspace.config.relevance
    folders, more_names = _parted(workspace, words)
    chosen = list(dict.fromkeys([*names, *more_names] or ["keywords", configured]))
    projects = read_folders(workspace, folders)
    stages = _trials(workspace, chosen, projects, split, grades)
    results = results_of(dict(zip(milestones(grades), stages, strict=True)))

    skipped = sum(project.skipped for project in projects)
    if as_json:
        say_json({"evaluators": [result.row() for result in results], "skipped": skipped})
    else:
        say("\n".join(table(results)))
    if picture:
        picture.write_text(plot(results), encoding="utf-8")
        log.info("Wrote %s", picture)
    if skipped or any(result.mean.failed or result.mean.postponed for result in results):
        click.get_current_context().exit(3)


def _parted(workspace: Workspace, words: Sequence[str]) -> tuple[list[Path], list[str]]:
    """In `FOLDER --evaluator a b`, click takes `b` for a second folder."""
    folders = [Path(word) for word in words if Path(word).is_dir()]
    names = [word for word in words if not Path(word).is_dir()]
    for name in names:
        if not folders or not is_evaluator(workspace, name):
            raise ConfigError(f"{name}: no such folder" + (" or evaluator" if folders else ""))
    return folders, names


def _trials(
    workspace: Workspace,
    evaluators: Sequence[str],
    projects: Sequence[Labelled],
    split: str | None,
    grades: int,
) -> list[dict[str, list[Trial]]]:
    """At each milestone, each evaluator's trials. All is checked before a post is judged."""
    tasks = [(each.dossier, each.split(split), each.lessons(split, grades)) for each in projects]
    for dossier, examples, _ in tasks:
        if not any(example.relevant for example in examples):
            log.warning("%s: no post is labelled relevant, so its figures are 0", dossier.project)
    stages: list[dict[str, list[Trial]]] = [defaultdict(list) for _ in milestones(grades)]
    with ExitStack() as stack:
        scratches = {
            name: stack.enter_context(workspace_for(workspace, name)) for name in evaluators
        }
        for (dossier, examples, lessons), name in product(tasks, evaluators):
            trials = list(taught(Bench(scratches[name], dossier), examples, lessons, grades))
            for stage, trial in zip(stages, trials, strict=True):
                stage[name].append(trial)
            if failure := first_failure(trials[-1]):
                log.warning("%s: %s failed on a post. %s", dossier.project, name, failure)
    return stages
