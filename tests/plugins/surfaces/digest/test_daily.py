import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from scout_core import Deletion, finish_scan, prepare_scan
from tests.plugins.surfaces.digest.support import Notices, set_up


@pytest.fixture(autouse=True)
def _workspace(scout):
    set_up(scout)


def read(scout, name):
    return (scout.root / "digests" / name).read_text("utf-8")


def unfinished_scan(scout, text):
    file = scout.write(f"{text}.jsonl", f'{{"text": "{text}"}}\n')
    scan = prepare_scan(scout.open(), [str(file)])
    scan.begin()
    scan.fetch()
    scan.assess()
    return scan


def test_a_day_gathers_its_own_posts(scout):
    scout.scan("acme aardvark")
    scout.scan("acme buffalo")
    scout.clock.advance(days=1)
    scout.scan("acme aardvark", "acme cormorant")
    for suffix in ("md", "html"):
        first, second = (read(scout, f"2026-03-0{day}.{suffix}") for day in (1, 2))
        assert [word in first for word in ("aardvark", "buffalo", "cormorant")] == [1, 1, 0]
        assert [word in second for word in ("aardvark", "buffalo", "cormorant")] == [0, 0, 1]
        assert read(scout, f"latest.{suffix}") == second


def test_an_empty_scan_removes_nothing_and_brings_notices(scout):
    scout.scan("acme aardvark")
    before = (scout.root / "digests/2026-03-01.md").stat()
    scout.scan("nothing")
    scout.clock.advance(days=40)
    scout.plugins.append(Notices("The feed is failing."))
    scout.scan("still nothing")
    assert (scout.root / "digests/2026-03-01.md").stat().st_mtime_ns == before.st_mtime_ns
    assert "aardvark" in read(scout, "latest.html")
    assert "feed is failing" in read(scout, "latest.html")
    assert len(list(scout.root.glob("digests/*.md"))) == 3


def test_a_scan_that_crosses_midnight_writes_the_day_before(scout):
    scan = unfinished_scan(scout, "acme aardvark")
    scout.clock.advance(hours=13)
    finish_scan(scan)
    assert "aardvark" in read(scout, "2026-03-01.md")
    assert "aardvark" in read(scout, "latest.md")
    assert "aardvark" not in read(scout, "2026-03-02.md")


def test_the_days_of_killed_scans_are_written_by_the_next(scout):
    for word in ("aardvark", "buffalo"):
        unfinished_scan(scout, f"acme {word}")
        scout.clock.advance(days=2)
    scout.scan("acme cormorant")
    for day, word in [(1, "aardvark"), (3, "buffalo"), (5, "cormorant")]:
        assert word in (text := read(scout, f"2026-03-0{day}.md"))
        assert "1 relevant post." in text
    assert not (scout.root / "digests/2026-03-02.md").exists()


def test_two_scans_at_once_leave_both_posts(scout):
    scans = [unfinished_scan(scout, f"acme {word}") for word in ("aardvark", "buffalo")]
    barrier = Barrier(2)

    def finish(scan):
        barrier.wait()
        return scan.finish()

    with ThreadPoolExecutor() as pool:
        list(pool.map(finish, scans))
    assert "2 relevant posts" in read(scout, "latest.html")
    assert not (scout.root / "digests/.partial").exists()


def test_an_erased_post_drops_out_even_if_a_dossier_is_broken(scout):
    scout.scan({"text": "acme sentinel", "author": "ada"}, "acme buffalo")
    scout.write("dossiers/acme.yaml", "project: [")
    workspace = scout.open()
    workspace.erase(Deletion(None, author="ada"))
    workspace.hooks.scout_refresh(workspace=workspace)
    assert "buffalo" in read(scout, "latest.md")
    assert not any(b"sentinel" in path.read_bytes() for path in scout.root.glob("digests/*"))


def test_it_survives_a_lost_folder_a_spoilt_state_and_a_clock_set_back(scout):
    scan = unfinished_scan(scout, "acme aardvark")
    shutil.rmtree(scout.root / "digests")
    scan.finish()
    assert "aardvark" in read(scout, "latest.md")
    scout.write("digests/.state.json", "")
    scout.scan("acme buffalo")
    scout.clock.advance(days=-1)
    scout.scan("acme cormorant")
    assert "3 relevant posts" in read(scout, "latest.md")


def test_the_day_is_that_of_the_configured_zone(scout):
    set_up(scout, timezone="Pacific/Auckland")
    scout.scan({"text": "acme aardvark", "created_at": "2026-03-01T11:30:00Z"})
    assert "2 Mar 2026, 00:30" in read(scout, "2026-03-02.md")
    set_up(scout, timezone="Mars/Olympus")
    assert "Europe/Paris" in scout.run("digest", status=2).stderr


def test_the_day_is_otherwise_the_machines(scout):
    set_up(scout, timezone="")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "Pacific/Auckland")
        time.tzset()
        scout.scan("acme aardvark")
    time.tzset()
    assert "aardvark" in read(scout, "2026-03-02.md")
