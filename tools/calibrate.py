"""Fits the embedding judge and the fact matcher to labelled folders, and prints the model's record.

    python -m tools.calibrate $SCOUT_DATA/{mentions,crisislex,stackoverflow} \\
        --facts $SCOUT_DATA/banking77

The judge sees only the split `grade`, and the fact matcher only the even lines, counted from 0.
The model is that of the workspace here, and the default one anywhere else. Records are kept in
plugins/judging/embedding/src/scout_embedding/calibrations/.

With --held-out, it fits without each project in turn and prints how well that project is judged.
With --ablate, it does the same without each feature,
and with --vary, with each hyperparameter halved.
"""

import argparse
import csv
import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import mean

import numpy as np
from attrs import asdict, evolve

from scout_calibrate._record import fit_record
from scout_compare.api import read_folders
from scout_core import Dossier, Post, Workspace, read_yaml, structure
from scout_embedding import EMBEDDER
from scout_embedding._calibration import Hyperparameters
from scout_embedding._fitting import Draw, Labelled, draws_of, f1, fit_judge
from scout_embedding.api import Embedder
from scout_facts._fitting import Answered

type Sets = Mapping[str, Sequence[Labelled]]

_SHOWN = ("as labelled", "own only", "others only", "one in ten", "ten hits", "no profile")


def read_relevance(workspace: Workspace, folder: Path) -> list[Labelled]:
    return [
        (each.dossier, [(example.post, example.relevant) for example in each.split("grade")])
        for each in read_folders(workspace, [folder])
    ]


def read_facts(folder: Path) -> Answered:
    path = folder / "dossier.yaml"
    with (folder / "labels.csv").open(encoding="utf-8-sig", newline="") as file:
        facts = {row["post_id"]: row["fact"] for row in csv.DictReader(file)}
    rows = map(json.loads, (folder / "posts.jsonl").read_bytes().splitlines()[::2])
    posts = [(Post(text=row["text"]), facts[row["id"]]) for row in rows]
    return structure(read_yaml(path), Dossier, path), posts


def held_out(draws: Mapping[str, Sequence[Sequence[Draw]]], without: str = "") -> str:
    """Mean F1 over the projects, or accuracy in a mix that has one answer. Each fit leaves out
    one project of each set."""
    figures = defaultdict(list)
    for fold in range(max(map(len, draws.values()))):
        rest = (p for projects in draws.values() for n, p in enumerate(projects) if n != fold)
        fitted = fit_judge([draw for project in rest for draw in project], without)
        for name, projects in draws.items():
            for mix in _SHOWN:
                if some := [d for p in projects[fold : fold + 1] for d in p if d.mix == mix]:
                    truths = np.concatenate([each.truths for each in some])
                    kept = np.concatenate([each.logits(fitted) >= 0 for each in some])
                    is_mixed = truths.any() and not truths.all()
                    figures[name, mix].append(
                        f1(truths, kept) if is_mixed else (truths == kept).mean()
                    )
    return "\n".join(
        f"  {name:<15}"
        + "  ".join(f"{mix} {mean(figures[name, mix]):.3f}" for mix in _SHOWN if figures[name, mix])
        for name in draws
    )


def ablations(sets: Sets, embedder: Embedder, mode: str) -> Iterator[str]:
    def drawn(given: Hyperparameters) -> dict[str, list[list[Draw]]]:
        return {n: [list(draws_of(p, embedder, given)) for p in ps] for n, ps in sets.items()}

    draws = drawn(given := Hyperparameters())
    yield f"as it is\n{held_out(draws)}"
    fitted = fit_judge([d for projects in draws.values() for p in projects for d in p])
    for name in dict.fromkeys(n for stage in ("alone", "context", "vote") for n in fitted[stage]):
        if mode == "ablate":
            yield f"without {name}\n{held_out(draws, name)}"
    for name, value in asdict(given).items() if mode == "vary" else ():
        halved = type(value)(value / 2)
        yield f"with {name} {halved}\n{held_out(drawn(evolve(given, **{name: halved})))}"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folders", nargs="+", type=Path, help="labelled for relevance")
    mode = parser.add_mutually_exclusive_group(required=True)
    mode.add_argument("--facts", nargs="+", type=Path, help="folders labelled with facts")
    for name in ("held-out", "ablate", "vary"):
        mode.add_argument(f"--{name}", dest="mode", action="store_const", const=name)
    options = parser.parse_args()
    with Workspace(Path()) as workspace:
        embedder = workspace.get(EMBEDDER, "embedding")
        sets = {folder.name: read_relevance(workspace, folder) for folder in options.folders}
        if options.facts:
            projects = [project for each in sets.values() for project in each]
            record = fit_record(projects, list(map(read_facts, options.facts)), embedder)
            print(json.dumps(asdict(record), indent=2))
        else:
            for lines in ablations(sets, embedder, options.mode):
                print(lines, flush=True)


if __name__ == "__main__":
    main()
