import json
import os
import shutil
import stat
from pathlib import Path

import pytest

from scout_core import Component, Deletion
from scout_core.testing import Plugin
from scout_evidence import RENDERER
from tests.plugins.autonomy.evidence.world import Z, contents, create, grade, leaks, read, verify
from tests.plugins.autonomy.phase1.fortnight import ACCEPT, Fortnight
from tests.stores import dump

PARTS = {"source.json", "parent.json", "after-evaluation.json", "grade.json", "gate-block.json"}
ALWAYS = {
    "audit.json", "audit.md", "bundle.html", "redactions.json", "bundle-manifest.json",
    "manifest.sha256",
}  # fmt: skip


def manifest(folder):
    return read(folder, "bundle-manifest.json")


class Format(Plugin):
    def __init__(self, render):
        super().__init__(Component(RENDERER, "mine", "1", lambda _: self))
        self.render = render


def test_a_failing_audit_is_bundled_and_says_so(seeded, out):
    result = create(seeded, out)
    assert set(contents(out)) == ALWAYS | PARTS
    assert json.loads(result.stdout)["bundle"] == str(out)
    assert (manifest(out)["schema_version"], manifest(out)["audit_passed"]) == (2, False)
    assert manifest(out)["label"] == "production-derived and redacted"
    assert "FAILED" in result.stderr
    assert "FAILED" in verify(seeded, out).stderr
    page = (out / "audit.md").read_text()
    assert page.startswith("# Phase 1 audit: FAILED")
    assert all(finding in page for finding in read(out, "audit.json")["missing"])


def test_a_passing_audit_is_the_one_that_the_audit_command_gives(scout, out):
    report = Fortnight(scout).live().grade().report()
    create(scout, out)
    assert report.eligible
    assert read(out, "audit.json") == json.loads(report.canonical_json())
    assert set(manifest(out)["absent"]) == {"parent.json", "gate-block.json"}
    assert "Its audit passed" in verify(scout, out).stderr


def test_a_workspace_that_never_scanned_has_every_part_absent(scout, out):
    scout.dossier("acme")
    create(scout, out)
    assert (set(contents(out)), set(manifest(out)["absent"])) == (ALWAYS, PARTS)
    assert not (scout.root / "scout.db").exists()
    verify(scout, out)


def test_an_erased_post_is_not_shown(seeded, out):
    seeded.open().erase(Deletion(None, author=Z["author"]))
    assert "was erased" in create(seeded, out, "--evaluation-id", 1, status=2).stderr
    create(seeded, out)
    assert manifest(out)["identities"]["evaluation_id"] == 2


def test_the_operator_can_choose_and_name_things(seeded, out):
    names = ["--code-revision", "abc123", "--model-id", "<b>m</b>", "--prompt-revision", "v7"]
    create(seeded, out, "--evaluation-id", 2, "--gate-block-id", 2, "--from", "2d", *names)
    assert manifest(out)["identities"] == {
        "code_revision": "abc123",
        "model_id": "<b>m</b>",
        "prompt_revision": "v7",
        "evaluation_id": 2,
        "gate_block_id": 2,
        "grade_revision_id": None,
    }
    assert read(out, "audit.json")["window"]["from"].startswith("2026-02-27")
    assert "&lt;b&gt;m&lt;/b&gt;" in (out / "bundle.html").read_text()


def test_wrong_options_are_named_and_write_nothing(seeded, out):
    other = seeded.write("other.json", "{}")
    for options, message in [
        (["--gate-block-id", 1], "no gate blocked evaluation 1"),
        (["--evaluation-id", 99], "there is no evaluation 99"),
        (["--scope", "acme"], "has no scope"),
        (["--report", other], "not a phase 1 audit"),
        (["--report", seeded.root / "scout.yaml"], "not JSON"),
        (["--report", other, "--from", "2d"], "has its own window"),
    ]:
        assert message in create(seeded, out, *options, status=2).stderr
    assert not out.parent.exists()


def test_a_report_is_made_again_and_never_trusted(seeded, out):
    file = seeded.root / "audit.json"
    seeded.run("phase1", "audit", "--format", "json", "--output", file, status=1)
    report = json.loads(file.read_text())
    seeded.clock.advance(days=30)
    assert "warning" not in create(seeded, out, "--report", file).stderr
    assert read(out, "audit.json")["generated_at"] == report["generated_at"]

    file.write_text(json.dumps(report | {"eligible": True, "missing": [Z["text"]]}))
    assert "has a new audit" in create(seeded, out, "--report", file, "--force").stderr
    audit = read(out, "audit.json")
    assert (audit["eligible"], audit["window"]) == (False, report["window"])
    assert leaks(contents(out), Z) == set()


def test_the_database_is_not_changed(seeded, out):
    seeded.close()
    files = [path for path in [seeded.root / "scout.db"] if path.exists()]
    before = dump(seeded), [path.read_bytes() for path in files]
    create(seeded, out)
    assert (dump(seeded), [path.read_bytes() for path in files]) == before


def test_an_edited_declaration_is_not_taken_in_by_a_bundle(seeded, out):
    seeded.run("init")
    seeded.run("paa", "status")
    file = seeded.root / "contracts/paa/inbound_reply_surfacing.v1.yaml"
    file.write_text(file.read_text().replace("P14D", "P21D"))
    before = dump(seeded)
    assert "paa status`, then try again" in create(seeded, out, status=2).stderr
    assert dump(seeded) == before
    seeded.run("paa", "status")
    create(seeded, out)


@pytest.mark.sqlite
def test_another_database_can_be_bundled(seeded, out, tmp_path):
    seeded.close()
    copy = shutil.copy(seeded.root / "scout.db", tmp_path / "copy.db")
    grade(seeded, ACCEPT)
    create(seeded, out, "--db-path", copy)
    assert read(out, "grade.json")["action_judgment"] == "fail"
    verify(seeded, out, "--db-path", copy)


def test_only_a_bundle_is_replaced_and_only_by_force(seeded, out, monkeypatch):
    out.mkdir(parents=True)
    with monkeypatch.context() as patch:
        patch.chdir(out)
        assert "current folder" in create(seeded, ".", status=2).stderr
    create(seeded, out)
    assert "pass --force" in create(seeded, out, status=2).stderr
    create(seeded, out, "--force")
    assert manifest(out)["force_replacement"]
    (out / "notes.txt").write_text("mine")
    assert "holds notes.txt" in create(seeded, out, "--force", status=2).stderr
    assert "no part of a bundle" in create(seeded, seeded.root, "--force", status=2).stderr
    assert (out / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("replacing", [False, True])
def test_a_failure_at_any_step_leaves_what_was_there(seeded, out, monkeypatch, replacing):
    create(seeded, out)
    before = contents(out)
    if not replacing:
        shutil.rmtree(out)
    seeded.clock.advance(days=1)

    def failing(real, on, error):
        calls = iter(range(99))

        def call(*arguments):
            if next(calls) == on:
                raise error
            return real(*arguments)

        return call

    full = OSError(28, "No space left on device")
    for owner, name, on, error, status in [
        (os, "fsync", 0, full, 2),
        (os, "fsync", 10, KeyboardInterrupt(), 1),
        (Path, "rename", 0, full, 2),
        (Path, "rename", int(replacing), KeyboardInterrupt(), 1),
    ]:
        with monkeypatch.context() as patch:
            patch.setattr(owner, name, failing(getattr(owner, name), on, error))
            create(seeded, out, "--force", status=status)
        left = {path.name: contents(path) for path in out.parent.iterdir()}
        assert left == ({"bundle": before} if replacing else {})


def test_the_key_is_private_and_a_damaged_one_is_not_replaced(seeded, out):
    create(seeded, out)
    key = seeded.root / ".scout/evidence.key"
    assert stat.S_IMODE(key.stat().st_mode) == 0o600
    key.write_text("")
    assert "Restore it" in create(seeded, out, "--force", status=2).stderr


def test_another_plugins_format_joins_the_bundle_and_sees_no_secret(seeded, out):
    seeded.plugins.append(Format(lambda bundle: {"all.txt": repr(bundle)}))
    create(seeded, out)
    assert "hash_length" in (out / "all.txt").read_text()
    assert "all.txt" in manifest(out)["artifacts"]
    assert leaks(contents(out), Z) == set()
    verify(seeded, out)


@pytest.mark.parametrize("name", ["../x", "audit.md"])
def test_a_format_cannot_leave_the_folder_or_overwrite_another(seeded, out, name):
    seeded.plugins.append(Format(lambda _: {name: ""}))
    assert "'mine' cannot write" in create(seeded, out, status=2).stderr
    assert not out.parent.exists()
