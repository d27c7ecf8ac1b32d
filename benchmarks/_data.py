"""Where the labelled sets are, and what their labels say."""

import csv
import os
import sys
from pathlib import Path


def labelled_set(name):
    if "SCOUT_DATA" not in os.environ:
        sys.exit(
            f"Set SCOUT_DATA to the folder that holds {name}/. See docs/researcher/performance.md."
        )
    return Path(os.environ["SCOUT_DATA"], name).resolve()


def labels_of(project, split):
    with (project / "labels.csv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["split"] == split]
    return {row["post_id"]: row["relevant"] == "true" for row in rows}


def relevance_sets():
    return [labelled_set("crisislex"), labelled_set("stackoverflow")]
