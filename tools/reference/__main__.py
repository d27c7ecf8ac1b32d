"""Regenerates the reference tree and the tour, and names each file that changes."""

import argparse
from pathlib import Path

from . import INPUTS, ROOT, committed, drift, render


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.reference", description=__doc__)
    parser.add_argument("--root", type=Path, default=ROOT, help="in place of the repository")
    root, files = parser.parse_args().root, render(INPUTS)
    for name in drift(committed(root), files):
        if name in files:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(files[name])
        else:
            (root / name).unlink()
        print("wrote" if name in files else "removed", name)


if __name__ == "__main__":
    main()
