"""Calibrates other embedding models, and compares them with the default.

It needs scout-sentence-transformers for a model with no ONNX file. Every model gets the same seeded
sample of each project's labels. With --keep, the records stay in that folder's calibrations/.
"""

import argparse
import csv
import json
import random
import shutil
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks._data import labelled_set
from scout_api import Scout
from scout_calibrate._command import calibrate
from scout_compare.api import read_folders
from scout_core import Workspace
from scout_embedding import EMBEDDER
from scout_embedding._files import REPOSITORY, find_model
from scout_embedding._languages import MULTILINGUAL

E5 = "intfloat/e5-small-v2"
SAMPLES = {
    "mentions": {"test": 120, "grade": 80},
    "stackoverflow": {"test": 250, "grade": 150},
    "crisislex": {"grade": 100},
}
SCORED = ("mentions", "stackoverflow")
TIMED = 10
"""How many posts of each project are embedded to measure speed."""


def write_samples(folder: Path) -> None:
    for name, sizes in SAMPLES.items():
        for project in sorted(labelled_set(name).glob("*/")):
            rows, kept = _labels(project), []
            for split, size in sizes.items():
                some = [row for row in rows if row["split"] == split]
                kept += random.Random(0).sample(some, min(size, len(some)))
            _copy(project, folder / name / project.name, [row for row in rows if row in kept])
    # The odd lines are those on which the fact matcher is measured.
    banking = labelled_set("banking77")
    _copy(banking, folder / "banking77", _labels(banking)[::2])


def _labels(project: Path) -> list[dict[str, str]]:
    return list(csv.DictReader((project / "labels.csv").read_text("utf-8").splitlines()))


def _copy(project: Path, to: Path, labels: list[dict[str, str]]) -> None:
    shutil.copytree(project, to, dirs_exist_ok=True, copy_function=shutil.copyfile)
    with (to / "labels.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([labels[0], *(row.values() for row in labels)])


def workspace_with(folder: Path, model: str) -> Workspace:
    (folder / "scout.yaml").write_text(json.dumps({"embedding": {"model": model, "threads": 1}}))
    return Workspace(folder)


def posts_a_second(workspace: Workspace, labelled: Path) -> float:
    """By CPU time, with the model already loaded."""
    projects = read_folders(workspace, [labelled])
    texts = [each.post.text for project in projects for each in project.split("test")[:TIMED]]
    embedder = workspace.get(EMBEDDER, "embedding")
    embedder.embed(["Load the model."])
    started = time.process_time()
    embedder.embed(texts)
    return len(texts) / (time.process_time() - started)


def report(workspace: Workspace, title: str) -> None:
    for name in SCORED:
        [result] = Scout(workspace).compare(workspace.root / name, "embedding")["evaluators"]
        figures = f"F1 {result['f1']:.3f}, average precision {result['average_precision']:.3f}"
        print(f"{title}, {name}: {figures}", flush=True)


def main(folder: Path, models: list[str]) -> None:
    folder.mkdir(exist_ok=True)
    write_samples(folder)
    for model in models:
        with workspace_with(folder, model) as workspace:
            speeds = ", ".join(f"{posts_a_second(workspace, folder / n):.0f}" for n in SCORED)
            size = find_model(workspace).weights.stat().st_size / 1e6
            print(f"{model}: {size:.0f} MB; posts a second: {speeds}", flush=True)
            report(workspace, "as shipped")
            if model != REPOSITORY:
                words = [*(folder / name for name in SAMPLES), "--facts", folder / "banking77"]
                calibrate.main([*map(str, words)], obj=workspace, standalone_mode=False)
                report(workspace, "calibrated")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=[REPOSITORY, MULTILINGUAL, E5])
    parser.add_argument("--keep", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    with TemporaryDirectory() as temporary:
        main(options.keep or Path(temporary), options.models)
