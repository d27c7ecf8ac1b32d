"""`scout grade export`."""

import csv
import json
import tempfile
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import batched
from pathlib import Path

import click
import yaml

from scout_core import (
    Dossier,
    ScoutError,
    Workspace,
    json_option,
    log,
    pass_workspace,
    plural,
    say,
    say_json,
    sha256,
)
from scout_store_sql.api import sql_store

from .._figures import random_sample
from .._reading import all_grades
from .._records import Graded, eligible
from .options import project_option


@click.command()
@click.option(
    "--output",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="Gets a folder for each project. [default: evaluation-set, in the workspace]",
)
@project_option
@click.option(
    "--test",
    type=click.Choice(["half", "random", "all"]),
    default="half",
    show_default=True,
    help="The posts to score on: half of each label, the random sample (unbiased), or all.",
)
@click.option("--replace", is_flag=True, help="Overwrite an earlier export.")
@json_option
@pass_workspace
def export(
    workspace: Workspace,
    output: Path | None,
    project: str | None,
    test: str,
    replace: bool,
    as_json: bool,
) -> None:
    """Write the eligible grades, with their posts and dossiers, as folders for `scout compare`."""
    output = output or workspace.root / "evaluation-set"
    dossiers = workspace.dossiers()
    with sql_store(workspace).db.snapshot():
        grades = all_grades(workspace, project)
        sample = random_sample(workspace, grades)
        by_project = defaultdict(list)
        for graded in eligible(grades):
            by_project[graded.about.project].append(graded)
        if not by_project:
            raise ScoutError(f"no grade is eligible; give some with `{workspace.command} grade`")
        for name in by_project:
            if (output / name).exists() and not replace:
                raise ScoutError(f"{output / name} exists; add --replace, or choose an --output")
        for name, some in sorted(by_project.items()):
            if not (tested := _tested(some, test, sample)):
                log.warning("%s has no random sample, so no post of it is marked `test`", name)
            # An archived project has no dossier file, so its stored one is used.
            last = some[-1].about.evaluation_id
            dossier = dossiers.get(name) or workspace.store.evaluations([last])[0].dossier
            (folder := output / name).mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=folder) as staging:
                _write(workspace, Path(staging), dossier, some, tested, sample)
                for file in Path(staging).iterdir():
                    file.replace(folder / file.name)
            if as_json:
                counts = {"grades": len(some), "test": len(tested)}
                say_json({"project": name, "folder": str(folder), **counts})
            else:
                say(f"Wrote {plural(len(some), 'grade')} to {folder}")


def _tested(grades: Sequence[Graded], test: str, sample: Collection[int]) -> set[int]:
    if test != "half":
        return {each.id for each in grades if test == "all" or each.about.candidate_id in sample}
    shuffled = sorted(grades, key=lambda each: (each.relevant, sha256(str(each.about.post_key))))
    return {each.id for each in shuffled[::2]}


def _write(
    workspace: Workspace,
    folder: Path,
    dossier: Dossier,
    grades: Sequence[Graded],
    tested: Collection[int],
    sample: Collection[int],
) -> None:
    content = yaml.safe_dump(json.loads(dossier.content), allow_unicode=True)
    (folder / "dossier.yaml").write_text(content, encoding="utf-8")
    # The export holds other people's posts, and erasure in the workspace cannot reach it.
    (folder / ".gitignore").write_text("*\n", encoding="utf-8")
    with (
        (folder / "posts.jsonl").open("w", encoding="utf-8") as posts,
        (folder / "labels.csv").open("w", encoding="utf-8", newline="") as file,
    ):
        labels = csv.writer(file, lineterminator="\n")
        labels.writerow(["post_id", "relevant", "split", "drawn"])
        taken: set[str] = set()
        for page in batched(grades, 500):
            evaluations = workspace.store.evaluations([each.about.evaluation_id for each in page])
            for graded, evaluation in zip(page, evaluations, strict=True):
                post, id = evaluation.post, evaluation.post.id
                # Labels name a post by its id alone, in a file that a spreadsheet may open.
                while id in taken or not id[0].isalnum() or id != id.strip():
                    id = f"post-{sha256(f'{evaluation.post_key} {id}')[:16]}"
                taken.add(id)
                row = {
                    "platform": post.platform,
                    "id": id,
                    "author": post.author,
                    "text": post.text,
                    "created_at": post.created_at and post.created_at.isoformat(),
                    "url": post.url,
                    "parent_text": post.parent_text,
                    "links": post.links,
                }
                print(json.dumps({k: v for k, v in row.items() if v or k == "text"}), file=posts)
                split = "test" if graded.id in tested else "grade"
                drawn = graded.about.candidate_id in sample
                labels.writerow([id, json.dumps(graded.relevant), split, json.dumps(drawn)])
