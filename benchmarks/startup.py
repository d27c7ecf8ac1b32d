"""How long `scout --help` takes, with every plugin installed, beside `python -c "import click"`.

The two commands take turns, and each figure is the median of its runs.
"""

import argparse
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

TARGET = 4.0


def seconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=30)
    commands = [
        [sys.executable, "-c", "import click"],
        [str(Path(sys.executable).with_name("scout")), "--help"],
    ]
    rounds = [list(map(seconds, commands)) for _ in range(parser.parse_args().runs)]
    baseline, scout = map(median, zip(*rounds, strict=True))
    print(f"import click  {baseline * 1000:.0f} ms")
    print(f"scout --help  {scout * 1000:.0f} ms, {scout / baseline:.2f}x (at most {TARGET:.0f}x)")


if __name__ == "__main__":
    main()
