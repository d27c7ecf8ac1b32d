import json
import re
import socket
import subprocess
import sys

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from scout_core import Post, SourceError
from scout_core.testing import FakeSource
from scout_monitor._monitor import Monitor
from tests.plugins.operations.live.running import until
from tests.plugins.sources.source_bluesky.jetstream import Jetstream
from tests.plugins.surfaces.web.helpers import TOKENS, add_operators, serving
from tests.stores import sql


def samples(text):
    families = text_string_to_metric_families(text)
    return {(s.name, *s.labels.values()): s.value for each in families for s in each.samples}


@pytest.mark.slow
def test_a_watch_serves_its_counts_and_logs_json(scout):
    with Jetstream() as stream:
        scout.dossier()
        scout.configure(sources=[stream.settings | {"name": 'sky "blue"'}])
        command = [sys.executable, "-m", "scout_core", "-C", scout.root, "--log-format", "json"]
        command += ["watch", "--metrics-port", "0"]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as watch:
            try:
                told = json.loads(watch.stderr.readline())["message"]
                port = int(re.search(r"127.0.0.1, port (\d+)", told)[1])
                client = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60)
                assert samples(client.get("/metrics").text)["scout_events_total", "relevant"] == 0

                stream.post(1, "acme")
                until(lambda: 'total{kind="relevant"} 1' in client.get("/metrics").text)
                with socket.create_connection(("127.0.0.1", port)):  # One that never asks.
                    assert client.get("/health").json() == {"status": "ok"}
                found = samples(client.get("/metrics").text)
                assert found["scout_source_up", 'sky "blue"'] == found["scout_store_up",] == 1
                assert found["scout_waiting",] == 0
                assert client.get("/").status_code == 404
            finally:
                watch.terminate()
            assert json.loads(watch.stderr.readlines()[-1])["message"] == "Stopped."


def test_scout_web_serves_health_to_anyone_and_metrics_to_an_operator(scout, monkeypatch):
    add_operators(scout, monkeypatch)
    scout.dossier()
    with serving(scout) as address, httpx.Client(base_url=address, timeout=60) as client:
        assert client.get("/health", headers={"Host": "a-probe.example"}).json() == {"status": "ok"}
        assert client.get("/metrics").status_code == 401
        metrics = client.get("/metrics", headers={"Authorization": f"Bearer {TOKENS['ada']}"})
        assert metrics.headers["Content-Type"].startswith("text/plain; version=0.0.4")
        assert samples(metrics.text)["scout_store_up",] == 1
        sql(scout, "DROP TABLE sources")
        assert client.get("/health").status_code == 503


def test_a_port_that_is_taken_is_named(scout):
    scout.plugins.append(FakeSource())
    scout.dossier()
    scout.configure(sources=[{"plugin": "fake"}])
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        told = scout.run("watch", "--metrics-port", port, status=1).stderr
    assert f"port {port}: Address already in use" in told


@pytest.fixture
def monitor(scout):
    scout.plugins.append(FakeSource(Post(platform="x", id="1", text="acme"), SourceError("down")))
    scout.dossier()
    scout.configure(sources=[{"plugin": "fake"}])
    scout.scan(status=3)
    return Monitor(scout.open())


def test_a_failing_source_degrades_health_and_does_not_fail_it(monitor):
    assert monitor.health()[::2] == (200, '{"status": "degraded"}\n')
    assert samples(monitor.metrics()[2])["scout_source_up", "fake"] == 0


def test_a_store_that_does_not_answer_is_down(scout, monitor):
    sql(scout, "DROP TABLE sources")
    assert monitor.health()[::2] == (503, '{"status": "down"}\n')
    assert samples(monitor.metrics()[2])["scout_store_up",] == 0


def test_a_broken_dossier_leaves_the_other_metrics(scout, monitor):
    scout.write("dossiers/acme.yaml", "project: [")
    assert samples(monitor.metrics()[2])["scout_store_up",] == 1
