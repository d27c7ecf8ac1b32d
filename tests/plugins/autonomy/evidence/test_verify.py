import json
import os
import shutil
import subprocess
from importlib.metadata import requires
from random import Random

import pytest

from scout_core.testing import Sandbox
from scout_evidence import _files, _verify
from tests.plugins.autonomy.evidence.world import contents, create, read, seed, verify


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    scout = seed(Sandbox(tmp_path_factory.mktemp("maker")))
    create(scout, scout.root / "bundle")
    scout.close()
    return scout.root / "bundle"


@pytest.fixture
def bundle(made, tmp_path):
    return shutil.copytree(made, tmp_path / "bundle")


@pytest.fixture(scope="module")
def stranger(tmp_path_factory):
    """Has Scout, and no workspace."""
    scout = Sandbox(tmp_path_factory.mktemp("stranger"))
    (scout.root / "scout.yaml").unlink()
    return scout


def reseal(bundle, changes, **header):
    """Change files, and make the manifest agree with them."""
    files = contents(bundle) | {name: json.dumps(each).encode() for name, each in changes.items()}
    manifest = json.loads(files.pop(_files.MANIFEST)) | header
    del files[_files.SEAL]
    for name, content in _files.sealed(files, manifest).items():
        (bundle / name).write_bytes(content)


def write_manifest(bundle, manifest):
    content = json.dumps(manifest).encode()
    (bundle / _files.MANIFEST).write_bytes(content)
    (bundle / _files.SEAL).write_bytes(_files.seal_of(content, manifest.get("artifacts", {})))


def unnoticed(bundle, places):
    """Change each byte in turn. Returns those after which no problem named the file."""
    missed, random = [], Random(0)
    for name, content in contents(bundle).items():
        with (bundle / name).open("r+b", buffering=0) as file:
            for place in places(len(content), random):
                os.pwrite(file.fileno(), bytes([content[place] ^ random.randrange(1, 256)]), place)
                with pytest.raises(_verify.Rejected) as rejected:
                    _verify.verify(bundle)
                missed += [(name, place)] * (name not in str(rejected.value))
                os.pwrite(file.fileno(), content[place : place + 1], place)
    _verify.verify(bundle)
    return missed


def test_an_intact_bundle_needs_no_workspace(stranger, bundle):
    result = json.loads(verify(stranger, bundle).stdout)
    assert (result["ok"], result["manifest"]) == (True, read(bundle, "bundle-manifest.json"))
    assert list(stranger.root.iterdir()) == []
    verify(stranger, bundle, "--sha256", result["manifest_sha256"].upper())
    subprocess.run(["sha256sum", "--quiet", "-c", "manifest.sha256"], cwd=bundle, check=True)


def test_a_changed_byte_is_found_and_its_file_named(bundle):
    assert unnoticed(bundle, lambda size, r: [0, size - 1, *r.sample(range(size), 6)]) == []


@pytest.mark.slow
def test_so_is_every_byte_of_every_file(bundle):
    assert unnoticed(bundle, lambda size, _: range(size)) == []


def test_each_missing_file_is_named(stranger, bundle):
    for name, content in contents(bundle).items():
        (bundle / name).unlink()
        assert f"{name}: missing" in verify(stranger, bundle, status=1).stderr
        (bundle / name).write_bytes(content)


def test_every_fault_is_listed(stranger, bundle):
    (bundle / ".hidden").touch()
    (bundle / "folder").mkdir()
    (bundle / "audit.md").write_text("# Passed")
    (bundle / "grade.json").unlink()
    os.mkfifo(bundle / "grade.json")
    os.truncate(bundle / "source.json", 10**10)
    result = json.loads(verify(stranger, bundle, "--json", status=1).stdout)
    assert not result["ok"]
    assert [each.split(";")[0] for each in result["problems"]] == [
        ".hidden: extra",
        "folder: extra",
        "audit.md: changed",
        "grade.json: not a plain file",
        "source.json: larger than the limit of 10 MB",
    ]


@pytest.mark.parametrize("name", ["grade.json", "bundle-manifest.json", "manifest.sha256"])
def test_a_link_is_refused_even_to_the_right_bytes(stranger, bundle, tmp_path, name):
    (bundle / name).symlink_to((bundle / name).rename(tmp_path / name))
    assert f"{name}: a symbolic link" in verify(stranger, bundle, status=1).stderr


@pytest.mark.parametrize("path", ["../outside", "{}/outside", "a/../../outside", "..\\outside", ""])
def test_a_path_that_leaves_the_bundle_is_refused(stranger, bundle, tmp_path, path):
    (tmp_path / "outside").write_bytes(b"x")
    manifest = read(bundle, "bundle-manifest.json")
    manifest["artifacts"][path.format(tmp_path)] = _files.sha256_of(b"x")
    write_manifest(bundle, manifest)
    assert "is not a file in the bundle" in verify(stranger, bundle, status=1).stderr


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        (lambda s: s["text"].update(length=1), "the marker at text differs"),
        (lambda s: s["text"].update(sha256="0" * 64), "the marker at text differs"),
        (lambda s: s["text"].update(words="hello"), "the marker at text differs"),
        (lambda s: s.update(text="hello"), "text has a record in redactions.json, and no marker"),
        (lambda s: s.update(copy=s["text"]), "copy is marked"),
    ],
)
def test_a_marker_must_agree_with_its_record(stranger, bundle, change, problem):
    change(source := read(bundle, "source.json"))
    reseal(bundle, {"source.json": source})
    assert f"source.json: {problem}" in verify(stranger, bundle, status=1).stderr


@pytest.mark.parametrize(
    ("changes", "header", "problem"),
    [
        ({"redactions.json": [{"path": 1}]}, {}, "redactions.json: not a list of"),
        ({"redactions.json": 7}, {}, "redactions.json: not a list of"),
        ({"grade.json": json.loads("[" * 70 + "]" * 70)}, {}, "grade.json: nested more than 64"),
        ({}, {"audit_passed": True}, "audit.json: its outcome is not"),
        ({}, {"absent": {"grade.json": "None."}}, "grade.json: listed as both"),
        ({}, {"schema_version": 3}, "schema 3, and this Scout reads 2"),
        ({}, {"identities": []}, "not the manifest of a bundle"),
    ],
)
def test_a_resealed_bundle_must_still_make_sense(stranger, bundle, changes, header, problem):
    reseal(bundle, changes, **header)
    assert problem in verify(stranger, bundle, status=1).stderr


def test_a_part_cannot_be_dropped_in_silence(stranger, bundle):
    (bundle / "gate-block.json").unlink()
    reseal(bundle, {})
    assert "gate-block.json: left out" in verify(stranger, bundle, status=1).stderr


def test_a_forgery_that_agrees_with_itself_fails_against_the_makers_hash(stranger, bundle):
    sha256 = json.loads(verify(stranger, bundle).stdout)["manifest_sha256"]
    reseal(bundle, {"grade.json": read(bundle, "grade.json") | {"action_judgment": "accept"}})
    verify(stranger, bundle)
    assert "not the one given" in verify(stranger, bundle, "--sha256", sha256, status=1).stderr


def test_evidence_is_made_and_checked_without_the_language_model_client(scout, out):
    seed(scout).without += ["scout-llm", "scout-chat"]
    scout.run("evidence", "create", "--output", out)
    scout.run("evidence", "verify", "--bundle", out, "--against-store")
    assert "Exported" in scout.run("paa", "export").stderr
    scout.run("paa", "validate")


def test_nothing_that_evidence_requires_is_the_language_model_client():
    needed, unread = set(), ["scout-evidence"]
    while unread:
        needed.add(name := unread.pop())
        required = (each.partition("==")[0] for each in requires(name) or () if "extra" not in each)
        unread += (each for each in required if each.startswith("scout-") and each not in needed)
    assert {"scout-phase1", "scout-paa-records"} <= needed
    assert not needed & {"scout-llm", "scout-chat"}
