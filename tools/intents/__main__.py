"""Fits the weights that scout-intents ships, and replaces them. No post is kept in them.

Afterwards, raise the annotator's version and run `python -m benchmarks.intents`.
"""

import argparse
from pathlib import Path

from scout_intents._model import WEIGHTS, Models

from .fitting import embedded, fit
from .sets import training_sets


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="it holds the sets issues/ and reviews/")
    sets = training_sets(parser.parse_args().folder)
    examples = [example for each in sets.values() for example in each]
    vectors, embedding_sha256 = embedded([each.text for each in examples])
    Models(fit(examples), fit(examples, vectors), embedding_sha256).save(WEIGHTS)
    print(f"Fitted {len(examples):,} posts. {WEIGHTS.name} has {WEIGHTS.stat().st_size:,} bytes.")


if __name__ == "__main__":
    main()
