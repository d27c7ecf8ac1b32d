"""Runs the benchmarks one after another, each in a process of its own. Leave the machine idle.

`python -m benchmarks.NAME --help` gives one benchmark's method and options.
"""

import argparse
import pkgutil
import subprocess
import sys
from pathlib import Path

NAMES = [
    module.name
    for module in pkgutil.iter_modules([str(Path(__file__).parent)])
    if not module.name.startswith("_")
]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"only these: {', '.join(NAMES)}")
    failed = []
    for name in parser.parse_args().names or NAMES:
        print(f"\n== {name}", flush=True)
        if subprocess.call([sys.executable, "-m", f"benchmarks.{name}"]):
            failed.append(name)
    if failed:
        sys.exit(f"\nThese did not finish: {', '.join(failed)}")


if __name__ == "__main__":
    main()
