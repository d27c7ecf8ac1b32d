"""Where the labelled sets are."""

import os
import sys
from pathlib import Path


def labelled_set(name):
    if "SCOUT_DATA" not in os.environ:
        sys.exit(f"Set SCOUT_DATA to the folder that holds {name}/. See docs/performance.md.")
    return Path(os.environ["SCOUT_DATA"], name).resolve()


def relevance_sets():
    return [labelled_set("crisislex"), labelled_set("stackoverflow")]
