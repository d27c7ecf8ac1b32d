import json
import subprocess
import sys
from difflib import ndiff

import pytest
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st

from scout_core import ConfigError, Fact, Keyword, Prohibition, Workspace, unstructure
from scout_editor.api import EditConflict, edit_dossier
from tests.plugins.toolkit.editor.layouts import Typist, changes, dossiers

HEAD = "project: acme\nkeywords: [acme]\n"
COMMENTED = """\
# Notes on Ácme, 数据库 🚀.
project: acme
version: "3"   # Raise it when you edit.
keywords: [acme, no, 1.10]
facts:
    # The main one.
    -   id: server
        text: >
            It needs
            no server.

        safe_phrasings:
            - 'No server.'  # Short.

    -   {id: licence, text: Is it MIT?}

# Links
resources: [{id: start, label: Start, canonical_url: "https://example.org/#a"}]
"""


class File:
    def __init__(self, root):
        self.workspace, self.path = Workspace(root), root / "dossiers" / "ours.yml"
        self.path.parent.mkdir()

    def edit(self, content, comments=None, **keys):
        """The file's bytes after the edit. It must read as the changed dossier."""
        self.path.write_bytes(content.encode() if isinstance(content, str) else content)
        wanted = evolve(self.workspace.dossier("acme"), **keys)
        assert edit_dossier(self.workspace, "acme", lambda _: wanted, comments=comments) == wanted
        assert self.workspace.dossier("acme") == wanted
        return self.path.read_bytes()


@pytest.fixture
def file(tmp_path):
    return File(tmp_path)


@pytest.fixture(scope="module")
def shared_file(tmp_path_factory):
    return File(tmp_path_factory.mktemp("editor"))


@settings(max_examples=100, deadline=None)
@given(dossiers, changes, st.randoms(use_true_random=True))
def test_any_dossier_can_be_edited_and_loses_nothing(shared_file, dossier, change, random):
    typist = Typist(random)
    content = typist.file(unstructure(dossier))
    shared_file.path.write_bytes(content)
    assert shared_file.workspace.dossier("acme") == dossier
    edited = shared_file.edit(content, **change)
    text = edited.decode("utf-16" if content.startswith(b"\xff\xfe") else "utf-8")
    assert [each for each in typist.comments if text.count(each) != 1] == []


def test_only_the_changed_lines_differ(file):
    file.edit(COMMENTED)
    server, licence = file.workspace.dossier("acme").facts
    edited = file.edit(
        COMMENTED,
        {"There is none.": "From\nAda."},
        version="4",
        keywords=(Keyword("acme"), Keyword("1.10"), Keyword("Go", case_sensitive=True)),
        facts=(
            evolve(server, safe_phrasings=("No server.", "There is none.")),
            licence,
            Fact("size", "It is small: 1 MB.", questions=("How big?",)),
        ),
    )
    lines = ndiff(COMMENTED.splitlines(), edited.decode().splitlines())
    assert sorted(line for line in lines if line[0] == "-") == [
        "- keywords: [acme, no, 1.10]",
        '- version: "3"   # Raise it when you edit.',
    ]
    assert 'version: "4"   # Raise it when you edit.\n' in edited.decode()
    assert b"keywords: [acme, 1.10, {text: Go, case_sensitive: true}]\n" in edited
    assert b"# Short.\n            - There is none.  # From Ada.\n\n" in edited
    assert (
        b"    - id: size\n      text: 'It is small: 1 MB.'\n      questions:\n"
        b"        - How big?\n\n# Links\n"
    ) in edited


@pytest.mark.parametrize(
    "layout",
    [
        "",
        "mute:\nteam: [pia]\n",
        "mute: []  # Nobody.\n",
        "Mute: ~\n",
        "mute: bot",
        "mute:\t[bot,\tspam]\t# Tabs.\n",
        "mute: &loud [bot]\nteam: *loud\n",
        "team: &us [pia]\nmute: *us\n",
        "<<: {mute: [bot]}\n",
        "mute: !!seq\n- !!str bot\n",
        "? mute\nteam: pia\n",
        "description: |\n  No last newline",
        "description: |+\n  Kept.\n\n\n",
        "known_gaps: [{id: compliance, question: Is it SOC 2 or HIPAA compliant?}]\n",
        "...\n---\n",
    ],
)
def test_a_list_grows_and_empties_in_any_layout(file, layout):
    comments = {"007": "Bond"}
    added = file.edit(HEAD + layout, comments, mute=("bot", "007"))
    assert file.edit(added, comments, mute=()).count(b"#") == layout.count("#")


def test_an_edit_and_its_undoing_leave_the_same_bytes(file):
    content = COMMENTED.replace("\n", "\r\n").encode("utf-16")
    muted = file.edit(content, {"1": "Ada"}, mute=("1",))
    assert "mute:\r\n  - 1  # Ada\r\n" in muted.decode("utf-16")
    assert file.edit(muted, {"1": "Ada"}, mute=()) == content


def test_json_stays_json(file):
    content = json.dumps({"project": "acme", "keywords": ["acme", "b"]}, indent=2)
    edited = file.edit(content, {"x": "No."}, keywords=(Keyword("acme"),), mute=("x",))
    assert json.loads(edited) == {"project": "acme", "keywords": ["acme"], "mute": ["x"]}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"keywords": ()}, "ours.yml: give a description or keywords"),
        ({"mute": ("",)}, "ours.yml: mute: an item is empty"),
        ({"prohibitions": (Prohibition("bad", regex="("),)}, "ours.yml: prohibitions"),
    ],
)
def test_an_invalid_result_is_refused(file, keys, message):
    file.edit(HEAD)
    with pytest.raises(ConfigError, match=message):
        edit_dossier(file.workspace, "acme", lambda dossier: evolve(dossier, **keys))
    assert file.path.read_text() == HEAD
    assert list(file.path.parent.iterdir()) == [file.path]


def test_a_change_made_meanwhile_is_never_overwritten(file):
    file.edit(HEAD)
    seen = file.workspace.dossier("acme").revision
    file.path.write_text(by_hand := HEAD + "name: Acme\n")
    with pytest.raises(EditConflict):
        edit_dossier(file.workspace, "acme", lambda d: evolve(d, name="Ours"), revision=seen)

    def while_saved_by_hand(dossier):
        file.path.write_text(by_hand + "# Later.\n")
        return evolve(dossier, name="Ours")

    with pytest.raises(EditConflict):
        edit_dossier(file.workspace, "acme", while_saved_by_hand)
    assert file.path.read_text() == by_hand + "# Later.\n"


def test_a_link_and_a_mode_stay_and_a_broken_neighbour_is_no_obstacle(file, tmp_path):
    (real := tmp_path / "real.yaml").write_text(HEAD)
    real.chmod(0o640)
    file.path.symlink_to(real)
    file.path.with_name("broken.yaml").write_text("[")
    edit_dossier(file.workspace, "acme", lambda dossier: evolve(dossier, name="Acme"))
    assert (file.path.is_symlink(), real.stat().st_mode & 0o777) == (True, 0o640)
    assert "name: Acme" in real.read_text()


FIFTY_EDITS = """
import sys, pathlib, attrs
from scout_core import Workspace
from scout_editor.api import edit_dossier
workspace = Workspace(pathlib.Path(sys.argv[1]))
print(flush=True), input()
for n in range(50):
    edit_dossier(workspace, "acme", lambda d: attrs.evolve(d, mute=(*d.mute, f"{sys.argv[2]}{n}")))
"""


def test_two_processes_lose_no_edit(file, tmp_path):
    file.edit(COMMENTED)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    command = [sys.executable, "-c", FIFTY_EDITS, tmp_path]
    with (
        subprocess.Popen([*command, "a"], **pipes) as first,
        subprocess.Popen([*command, "b"], **pipes) as second,
    ):
        for process in (first, second):
            process.stdout.readline()
        for process in (first, second):
            process.stdin.write(b"\n")
            process.stdin.flush()
    assert (first.returncode, second.returncode) == (0, 0)
    expected = {f"{who}{n}" for who in "ab" for n in range(50)}
    assert set(file.workspace.dossier("acme").mute) == expected
