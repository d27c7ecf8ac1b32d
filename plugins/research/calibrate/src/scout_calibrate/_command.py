"""`scout calibrate`."""

import json
from collections.abc import Sequence
from pathlib import Path

import click
from attrs import asdict

from scout_core import Workspace, log, pass_workspace, say
from scout_embedding import EMBEDDER
from scout_embedding.internal import calibration_path

from ._folders import read_answered, read_labelled
from ._record import fit_record

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command()
@click.argument("folders", metavar="FOLDER...", nargs=-1, required=True, type=_FOLDER)
@click.option(
    "--facts",
    metavar="FOLDER",
    multiple=True,
    type=_FOLDER,
    help="Also fit the fact matcher, to a folder whose labels.csv has post_id and fact.",
)
@pass_workspace
def calibrate(workspace: Workspace, folders: Sequence[Path], facts: Sequence[Path]) -> None:
    """Fit the judge's weights to the workspace's embedding model.

    The folders are those of `scout compare`. Labels in the split `test` are left out, so that it
    can check the result. The record is written to calibrations/ in the workspace.
    """
    workspace.require()
    labelled = read_labelled(workspace, folders)
    answered = [read_answered(workspace, folder) for folder in facts]
    embedder = workspace.get(EMBEDDER, "embedding")
    name, path = embedder.pins["embedding_model"], calibration_path(workspace, embedder.pins)
    count = sum(len(posts) for _, posts in [*labelled, *answered])
    log.info("Fitting %s to %s posts.", name, f"{count:,}")
    record = fit_record(labelled, answered, embedder)
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(asdict(record), indent=2) + "\n", encoding="utf-8")
    say(f"Wrote {path}. To apply it to stored posts too: `{workspace.command} rescore`.")
