import json
import shutil
import zipfile

import pytest

pytestmark = pytest.mark.packaging


def check_demo_and_scan(environment, data):
    assert "digests" in environment.run("scout", "demo")
    assert "</html>" in (environment.folder / "scout-demo/digests/latest.html").read_text()
    svn = data / "stackoverflow/svn"
    environment.run("scout", "-C", "real", "init")
    shutil.copy(svn / "dossier.yaml", environment.folder / "real/dossiers")
    printed = environment.run(
        "scout", "-C", "real", "scan", "--from", svn / "posts.jsonl", "--json"
    )
    counts = json.loads(printed.splitlines()[0])
    assert counts["new"] == 2000
    assert 100 < counts["relevant"] < 300


def test_from_wheels(environment, wheels, data):
    environment.install("--find-links", wheels, "scout-suite[all]==0.1.0+scout")
    check_demo_and_scan(environment, data)


def test_from_a_git_url_with_pip(environment, clone, data):
    environment.install("pip")
    environment.run("pip", "install", "--no-compile", f"git+{clone.as_uri()}")
    check_demo_and_scan(environment, data)


def test_a_wheel_carries_no_path(wheels):
    [suite] = wheels.glob("scout_suite-*.whl")
    metadata = zipfile.Path(suite, "scout_suite-0.1.0+scout.dist-info/METADATA").read_text()
    assert "Requires-Dist: scout-core==0.1.0+scout" in metadata
    [heavy] = [line for line in metadata.splitlines() if "Dist: scout-sentence-trans" in line]
    assert heavy.endswith('extra == "sentence-transformers"')
    assert "file://" not in metadata


def test_the_core_alone_says_what_it_lacks(environment, wheels):
    environment.install("--find-links", wheels, "scout-core==0.1.0+scout")
    assert "scout-demo" in environment.run("scout", "demo", status=2)


# Imports what a plugin offers, which fails if that needs something that it does not declare.
IMPORT_EVERYTHING = """
from scout_core._components import resolve
from scout_core._registry import Registry
registry = Registry()
assert not registry.failures, registry.failures
for component, _ in registry.offers():
    resolve(component.factory)
"""


def test_each_plugin_installs_alone(environment, wheels):
    for wheel in sorted(wheels.glob("*.whl")):
        if not wheel.name.startswith(("scout_suite", "scout_contracts", "scout_sentence_trans")):
            environment.install("--exact", "--find-links", wheels, wheel)
            environment.run("python", "-c", IMPORT_EVERYTHING)
