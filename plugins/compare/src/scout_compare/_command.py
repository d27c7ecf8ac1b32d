"""`scout compare`."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

import click

from scout_core import ConfigError, Workspace, json_option, log, pass_workspace, say, say_json

from ._contenders import Contender, contender, is_evaluator, scratch_workspace
from ._folders import Labelled, read_folders
from ._plot import plot
from ._results import first_failure, results_of
from ._table import table
from ._trial import Trial, run_trial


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
    chosen = dict.fromkeys([*names, *more_names] or ["keywords", configured])
    contenders = [contender(workspace, name) for name in chosen]
    projects = read_folders(workspace, folders)
    results = results_of(_trials(workspace, contenders, projects, split))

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
    contenders: Sequence[Contender],
    projects: Sequence[Labelled],
    split: str | None,
) -> dict[str, list[Trial]]:
    """Every split and setting is checked before the first post is judged."""
    tasks = [(project.dossier, project.split(split)) for project in projects]
    for dossier, examples in tasks:
        if not any(example.relevant for example in examples):
            log.warning("%s: no post is labelled relevant, so its figures are 0", dossier.project)
    trials = defaultdict(list)
    with ExitStack() as stack:
        scratches = {
            each.label: stack.enter_context(scratch_workspace(workspace, each))
            for each in contenders
        }
        for dossier, examples in tasks:
            for label, scratch in scratches.items():
                trials[label].append(trial := run_trial(scratch, dossier, examples))
                if failure := first_failure(trial):
                    log.warning("%s: %s failed on a post. %s", trial.project, label, failure)
    return trials
