"""The reference tree and the tour are what Scout makes today."""

import difflib
import hashlib
import json
import os
import re
import subprocess
import sys

import pytest

from tests.plugins.autonomy.evidence.world import leaks, verify
from tools import reference
from tools.reference import ROOT, TOUR, TREE, fixture, tour

pytestmark = pytest.mark.sqlite

MANIFEST = json.loads((ROOT / TREE / "reference-manifest.json").read_bytes())
PRIVATE = {
    "question": "AcmeDB need a server",
    "opening": fixture.OPENINGS[0],
    "parent": fixture.PARENT,
    "author": "did:web:reader",
    "id": "post-00",
    "url": "https://reader",
    "prompt": fixture.PROMPT[:20],  # The hash of all of it is its version, which is shown.
    "correction": "There is more at",
    "grader": fixture.GRADER,
    "note": fixture.NOTE,
    "offending": fixture.UNSUPPORTED["text"],
    "approver": tour.APPROVER,
    "reason": tour.APPROVAL,
}


def tree_of(files):
    return {name: content for name, content in files.items() if name != TOUR}


def test_nothing_has_drifted():
    old, new = reference.committed(), reference.render(MANIFEST["generation_inputs"])
    changes = [
        line
        for name in reference.drift(old, new)
        for sides in [[side.get(name, b"").decode().splitlines() for side in (old, new)]]
        for line in [name, *difflib.unified_diff(*sides, lineterm="", n=0)][:12]
    ]
    assert not changes, "\n".join(["run `./run python -m tools.reference`", *changes])


def test_a_changed_missing_or_extra_file_is_drift():
    old = {"same": b"1", "changed": b"1\n", "gone": b""}
    new = {"same": b"1", "changed": b"1\r\n", "new": b""}
    assert reference.drift(old, new) == ["changed", "gone", "new"]


def test_the_manifest_hashes_labels_and_traces_every_file():
    files = {n.removeprefix(f"{TREE}/"): each for n, each in tree_of(reference.committed()).items()}
    del files["reference-manifest.json"]
    hashes = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    assert MANIFEST["artifacts"] == hashes
    assert set(MANIFEST["labels"]) == set(MANIFEST["sources"]) == set(files)
    assert all((ROOT / path).exists() for paths in MANIFEST["sources"].values() for path in paths)
    assert MANIFEST["generation_inputs"] == reference.INPUTS


def test_the_bundle_verifies_and_the_history_cites_the_decision(scout):
    result = json.loads(verify(scout, ROOT / TREE / "bundle").stdout)["manifest"]
    assert (result["label"], result["absent"]) == ("reference evidence", {})
    history = json.loads((ROOT / TREE / "autonomy-events.json").read_bytes())
    changes = [each for each in history if each["event"] == "position_changed"]
    assert [each["to_position"] for each in changes] == ["hotl", "hitl"]
    assert changes[0]["evidence_sha256"] == MANIFEST["artifacts"]["decision.json"]


def test_the_tree_has_none_of_the_fixtures_words():
    assert leaks(tree_of(reference.committed()), PRIVATE) == set()


@pytest.mark.slow
def test_it_would_have_them_with_redaction_off(turn_redaction_off):
    turn_redaction_off()
    found = leaks(tree_of(reference.render(reference.INPUTS)), PRIVATE)
    assert found >= set(PRIVATE) - {"question", "opening"}  # One post is shown, of several kinds.


def test_the_tour_is_short_labelled_and_links_only_into_the_repository():
    text = (ROOT / TOUR).read_text(encoding="utf-8")
    assert text.count("```console") == text.count("```console\n# reference execution\n") > 0
    links = re.findall(r"\]\(([^)#]+)", text)
    assert [link for link in links if not ((ROOT / TOUR).parent / link).is_file()] == []
    prose = re.sub(r"(?s)```.*?```|\]\([^)]*\)|<!--.*?-->", " ", text)
    assert len(re.findall(r"\w[\w'-]*", prose)) <= 600  # At 200 words a minute.


@pytest.mark.slow
@pytest.mark.parametrize(
    "machine",
    [
        {"TZ": "Pacific/Kiritimati", "PYTHONHASHSEED": "1", "LC_ALL": "C", "PYTHONUTF8": "0"},
        {
            "TZ": "America/St_Johns",
            "PYTHONHASHSEED": "2",
            "LC_ALL": "C.UTF-8",
            "NPY_DISABLE_CPU_FEATURES": "X86_V3 X86_V4 AVX512_ICL AVX512_SPR",
            "SCOUT_PAA_ACTOR": "someone",
        },
    ],
)
def test_another_machine_renders_the_same_bytes(tmp_path, machine):
    bare = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "no-models")}
    (stale := tmp_path / TREE / "stale.json").parent.mkdir(parents=True)
    stale.touch()
    line = [sys.executable, "-m", "tools.reference", "--root", tmp_path]
    subprocess.run(line, cwd=ROOT, env=os.environ | bare | machine, check=True, capture_output=True)
    here = reference.render(reference.INPUTS)
    assert reference.drift(here, reference.committed(tmp_path)) == []
