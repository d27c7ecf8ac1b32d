"""How the cost of keeping the daily digest up to date grows with the store.

Two workspaces have the same 100 relevant posts today. One also has `--old` relevant posts from
earlier days. The figure is the CPU time of one update of the daily files, the best of seven.
"""

import argparse
import json
import tempfile
import time
from pathlib import Path

from scout_core.testing import Sandbox


def update_seconds(root: Path, old: int) -> float:
    scout = Sandbox(root)
    scout.dossier("acme")
    for name, count in [("old", old), ("new", 100)]:
        rows = (json.dumps({"text": f"acme {name} post {number}"}) for number in range(count))
        scout.run("scan", "--from", scout.write("posts.jsonl", "\n".join(rows)))
        scout.clock.advance(days=name == "old")
    workspace, times = scout.open(), []
    for _ in range(7):
        start = time.process_time()
        workspace.hooks.scout_refresh(workspace=workspace)
        times.append(time.process_time() - start)
    scout.close()
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--old", type=int, default=200_000)
    old = parser.parse_args().old
    with tempfile.TemporaryDirectory() as folder:
        small = update_seconds(Path(folder, "small"), 1)
        large = update_seconds(Path(folder, "large"), old)
    print(f"a new store: {small * 1000:.1f} ms")
    print(f"with {old:,} older evaluations: {large * 1000:.1f} ms")
    print(f"ratio: {large / small:.2f} (target: at most 1.5)")


if __name__ == "__main__":
    main()
