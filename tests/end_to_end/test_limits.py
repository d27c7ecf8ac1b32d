"""Each limit, met by input far past it, in a real process that has 1 GB of address space."""

import json
import resource
import subprocess
import sys
import zlib
from contextlib import suppress
from itertools import chain, repeat

import pytest

from tests.loopback import Loopback, Response

pytestmark = pytest.mark.slow

GOOD = b'{"text": "acme is fine"}\n'
MEGABYTE = b"x" * 1_000_000
ALIAS_BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12)
)
MERGE_BOMB = "a0: &a0 {x: y}\n" + "".join(
    f"a{n + 1}: &a{n + 1} {{<<: [{', '.join([f'*a{n}'] * 9)}]}}\n" for n in range(12)
)


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))  # So that a runaway ends, and fails.


def scan(scout, *arguments, feed=()):
    """The exit status and the messages of a capped scan, whose standard input is `feed`."""
    command = [sys.executable, "-m", "scout_core", "-C", scout.root, "scan", *arguments]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, preexec_fn=cap, bufsize=0, **pipes) as process:
        with suppress(BrokenPipeError):  # It may refuse the rest.
            process.stdin.writelines(feed)
        process.stdin.close()
        told = process.stderr.read().decode()
    return process.returncode, told


@pytest.fixture(autouse=True)
def project(scout):
    scout.dossier()


@pytest.mark.parametrize(
    ("row", "limit"),
    [
        pytest.param(lambda: [json.dumps({"text": "x" * 100_001}).encode()], "100,000", id="post"),
        pytest.param(lambda: chain([b'{"text": "'], repeat(MEGABYTE, 1200)), "2 MB", id="line"),
        pytest.param(lambda: [b'{"text": ' + b"[" * 500_000], "of 64", id="nesting"),
    ],
)
def test_a_row_past_a_limit_is_skipped_and_the_rest_are_kept(scout, row, limit):
    feed = chain([GOOD], row(), [b"\n", GOOD.replace(b"fine", b"good")])
    status, told = scan(scout, "--from", "-", feed=feed)
    assert (status, "line 2" in told, limit in told) == (3, True, True), told
    assert len(scout.rows("list")) == 2


def test_a_csv_cell_without_end(scout):
    feed = chain([b'text,author\nacme,ada\n"'], repeat(b"x" * 999_999 + b"\n", 1200))
    status, told = scan(scout, "--from", "-", feed=feed)
    assert (status, "line 3: a quote is not closed" in told) == (3, True), told
    assert "lines up to 1202 went with it" in told  # To parse each as a row would be slow.
    assert len(scout.rows("list")) == 1


def test_a_json_array_without_end(scout):
    feed = chain([b"[\n"], repeat(b'{"text": "acme"},\n' * 50_000))
    status, told = scan(scout, "--from", "-", feed=feed)
    assert (status, "50 MB" in told) == (1, True), told


@pytest.mark.parametrize("name", ["scout.yaml", "dossiers/acme.yaml"])
@pytest.mark.parametrize(
    ("content", "limit"),
    [
        pytest.param(ALIAS_BOMB, "10 MB", id="aliases"),
        pytest.param(MERGE_BOMB, "10 MB", id="merges"),
        pytest.param("a: " + "[" * 1_000_000, "of 64", id="nesting"),
        pytest.param(None, "10 MB", id="size"),
    ],
)
def test_yaml_past_a_limit(scout, name, content, limit):
    with scout.write(name, content or "").open("r+b") as file:
        file.truncate(len(content) if content else 2**31)
    status, told = scan(scout)
    assert (status, name in told, limit in told) == (2, True, True), told
    assert not (scout.root / "scout.db").exists()


@pytest.mark.parametrize("plugin", ["rss", "hackernews"])
@pytest.mark.parametrize("encoding", ["identity", "gzip"])
def test_a_reply_that_expands_without_end(scout, plugin, encoding):
    def respond(_):
        if encoding == "identity":
            return Response(repeat(MEGABYTE))
        packer = zlib.compressobj(wbits=31)
        start, piece = (
            packer.compress(MEGABYTE) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2)
        )
        return Response(
            chain([start], repeat(piece * 2000)), headers={"Content-Encoding": encoding}
        )

    with Loopback(respond) as server:
        scout.configure(sources=[{"plugin": plugin, "url": server.url}])
        status, told = scan(scout)
    assert (status, "50 MB" in told) == (3, True), told
