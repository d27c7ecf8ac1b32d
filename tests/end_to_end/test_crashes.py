"""Scans that are killed, raced or starved of disk end as an undisturbed scan does.

SCOUT_KILLS sets how many kills each store gets, and SCOUT_KILL_SEED their moments.
"""

import os
import random
import resource
import signal
import time
from collections import Counter
from contextlib import ExitStack, suppress
from functools import partial
from itertools import count
from subprocess import TimeoutExpired

import pytest

from scout_core import StoreError
from tests.plugins.judging.embedding.tiny import tiny_model
from tests.plugins.operations.live.running import until
from tests.processes import Process, final_rows, stocked
from tests.stores import sql

pytestmark = pytest.mark.slow

KILLS = int(os.environ.get("SCOUT_KILLS", 8))
SEED = int(os.environ.get("SCOUT_KILL_SEED", 0))
POSTS, AUTHORS = 1500, 200  # Several batches, and authors who meet the rate cap.


@pytest.fixture
def fresh(request, tmp_path, store_url):
    """Each call makes another workspace with the same posts, on a store of its own."""
    numbers = count()

    def make(**keys):
        url = store_url if "sqlite" in store_url else request.getfixturevalue("new_postgres_url")()
        return stocked(tmp_path / str(next(numbers)), url, POSTS, AUTHORS, **keys)

    return make


@pytest.fixture
def calm(tmp_path):
    scout = stocked(tmp_path / "calm", "sqlite:///scout.db", POSTS, AUTHORS)
    scout.scan()
    return final_rows(scout)


def loaded_scan(scout, **options):
    """A scan that has done its imports, where a kill would prove nothing."""
    scan = Process(scout.root, "scan", module="tests.end_to_end.preloaded", **options)
    scan.stdout.readline()
    return scan


def stage(scout):
    """How far the store has got."""
    try:
        [(posts, waiting, judged, finished)] = sql(
            scout,
            "SELECT (SELECT count(*) FROM posts), (SELECT count(*) FROM candidates WHERE waiting), "
            "(SELECT count(*) FROM evaluations), (SELECT count(finished_at) FROM scans)",
        )
    except StoreError:
        return "creating"
    if not judged:
        return "reading" if posts < POSTS else "first batch"
    return "judging" if waiting else "after" if finished else "finishing"


def cap_files(kilobytes):
    resource.setrlimit(resource.RLIMIT_FSIZE, (kilobytes * 1024,) * 2)


def assert_sound(scout):
    if (scout.root / "scout.db").exists():
        assert sql(scout, "PRAGMA integrity_check") == [("ok",)]


@pytest.mark.timeout(75 * KILLS)
def test_scans_killed_at_random_moments(fresh, calm):
    with loaded_scan(scout := fresh()) as scan:
        started = time.monotonic()
        scan.finish()
        seconds = time.monotonic() - started
    assert final_rows(scout) == calm
    chance, stages = random.Random(SEED), Counter()
    while stages.total() < KILLS:
        scout = fresh()
        # The scan that picks up after a kill is killed too, with less left to do.
        for nth in range(1, min(3, KILLS - stages.total()) + 1):
            with loaded_scan(scout) as scan, suppress(TimeoutExpired):
                scan.wait(chance.uniform(0, seconds / nth))
            if scan.returncode != -signal.SIGKILL:
                assert scan.returncode == 0
                seconds *= 0.9 if nth == 1 else 1  # The machine was busier when it was timed.
                break
            stages[stage(scout)] += 1
        scout.scan()
        assert_sound(scout)
        assert final_rows(scout) == calm
        assert "It needs no server" in (scout.root / "digests/latest.md").read_text()
    print(f"\n{stages.total()} kills, by the stage that the store had reached: {dict(stages)}")


def test_a_scan_killed_while_it_embeds_a_batch_ahead(fresh, tmp_path):
    keys = {"relevance": "embedding", "embedding": {"model": str(tiny_model(tmp_path))}}
    calm, scout = fresh(**keys), fresh(**keys)
    calm.scan()
    with loaded_scan(scout) as scan:
        until(lambda: stage(scout) not in ("creating", "reading", "first batch"))
        scan.kill()
    scout.scan()
    assert final_rows(scout) == final_rows(calm)


def test_scans_started_at_once(fresh, calm):
    scout = fresh()
    with ExitStack() as running:
        for scan in [running.enter_context(Process(scout.root, "scan")) for _ in range(2)]:
            scan.finish()
    assert final_rows(scout) == calm


@pytest.mark.postgres
def test_a_scan_whose_server_restarts(tmp_path, own_postgres, calm):
    scout = stocked(tmp_path / "shaken", own_postgres.url, POSTS, AUTHORS)
    with Process(scout.root, "scan") as scan:
        until(lambda: stage(scout) in ("first batch", "judging"))
        own_postgres.control("stop", "--mode", "immediate")
        scan.finish(status=1)
        assert "Check that the server is up" in scan.log
    own_postgres.control("start")
    scout.scan()
    assert final_rows(scout) == calm


@pytest.mark.parametrize("kilobytes", [8, 600, 2000])
def test_a_disk_that_fills(tmp_path, calm, kilobytes):
    scout = stocked(tmp_path / "full", "sqlite:///scout.db", POSTS, AUTHORS)
    with Process(scout.root, "scan", preexec_fn=partial(cap_files, kilobytes)) as scan:
        scan.finish(status=1)
        assert "Check that the disk has room" in scan.log
    assert_sound(scout)
    scout.scan()
    assert final_rows(scout) == calm


def test_a_backup_with_no_room_leaves_no_file(tmp_path):
    (scout := stocked(tmp_path / "full", "sqlite:///scout.db", POSTS, AUTHORS)).scan()
    with Process(scout.root, "store", "backup", preexec_fn=partial(cap_files, 100)) as backup:
        backup.finish(status=1)
        assert "cannot write the backup" in backup.log
    assert list(scout.root.glob("*backup*")) == []


@pytest.mark.parametrize("used", [False, True], ids=["new", "used"])
def test_a_read_only_folder(fresh, calm, used):
    scout = fresh()
    if used:
        scout.scan()
        (scout.root / "digests/latest.md").unlink()  # So that there is something to write.
    modes = {path: path.stat().st_mode for path in [scout.root, *scout.root.rglob("*")]}
    for path, mode in modes.items():
        path.chmod(mode & ~0o222)
    heeding_modes = ["setpriv", "--bounding-set=-dac_override"] if os.getuid() == 0 else []
    with Process(scout.root, "scan", prefix=heeding_modes) as scan:
        scan.finish(status=1)
        assert "you may write" in scan.log
    for path, mode in modes.items():
        path.chmod(mode)
    assert_sound(scout)
    scout.scan()
    assert final_rows(scout) == calm
