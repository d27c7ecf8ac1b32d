"""`scout grade`, with piped keys and in a real terminal."""

import os
import pty
import select
import subprocess
import sys
import termios
import time

import pytest

from tests.plugins.feedback.grading.world import ACCEPT, FACT, FAIL, give, populate, post, tone


@pytest.mark.parametrize(
    ("name", "keys", "expected"),
    [
        ("drafted", "a", ACCEPT),
        ("drafted", "?Y", {"relevance_judgment": "correct", "action_judgment": None}),
        ("drafted", "n\n", {"relevance_judgment": "false_positive", "action_judgment": None}),
        ("drafted", "f\n5\n\nToo stiff.\n", tone()),
        ("drafted", "f5ba", ACCEPT),
        (
            "drafted",
            "f2464\nIt is fast.\n2The benchmark.\n\n",
            FAIL
            | {
                "dimensions": ["factual_support", "wording"],
                "factual_offending_claim": "It is fast.",
                "factual_disposition": "contradicted",
                "factual_contradicting_evidence": "The benchmark.",
                "failure_note": None,
            },
        ),
        ("abstained", "f4\n1\n", FAIL | {"posture_should_have_been": "answer"}),
        ("dropped", "n", ACCEPT),
        (
            "dropped",
            "ay1\nIt means us.\n\n",
            {"relevance_judgment": "false_negative", "context_missing_input": "It means us."},
        ),
    ],
)
def test_keys_become_a_grade(scout, name, keys, expected):
    scout.run("grade", populate(scout)[name], "--grader", "ada", input=keys)
    [grade] = scout.rows("grade", "list")
    assert (expected | {"grader": "ada"}).items() <= grade.items()


def test_a_sitting_skips_undoes_and_ends(scout):
    ids = populate(scout)
    shown = scout.run("grade", input="a s u n\n u y n").stdout
    assert "Nothing is left to grade." in shown
    assert "Saved 2 grades." in shown
    revisions = scout.rows("grade", "history", ids["drafted"])
    assert [each["action"] for each in revisions] == ["grade", "undo", "grade", "undo", "grade"]
    assert f"#{ids['drafted']} " in scout.run("grade", "--drafts", input="f5\nHalf a").stdout
    assert "Nothing is left" in scout.run("grade", "--drafts").stdout


def test_no_key_is_parted_from_its_meaning_on_a_narrow_terminal(scout, monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    shown = scout.run("grade", populate(scout)["drafted"], input="q").stdout
    assert [line for line in shown.splitlines() if line.startswith("[")] == [
        "[y] relevant  [n] not relevant",
        "[a] accept draft  [f] fail draft",
        "[e] edit  [s] skip  [q] quit",
    ]


def test_a_correction_is_offered_and_never_adopted(scout):
    id = populate(scout)["drafted"]
    dossier = (scout.root / "dossiers/acme.yaml").read_text()
    shown = scout.run("grade", id, input="eAcme needs no server.\n\n\n").stdout
    assert "safe_phrasings of the fact no-server" in shown
    offer = {"evaluation_id": id, "fact_id": "no-server", "text": "Acme needs no server."}
    assert scout.rows("grade", "phrasings") == [{"project": "acme", **offer}]
    assert (scout.root / "dossiers/acme.yaml").read_text() == dossier

    scout.dossier(facts=[{"id": "no-server", "text": FACT, "safe_phrasings": [offer["text"]]}])
    assert scout.rows("grade", "phrasings") == []
    give(scout, {"evaluation_id": id, **tone(), "edited_text": f"{FACT} It is free."})
    assert [(r["fact_id"], r["text"]) for r in scout.rows("grade", "phrasings")] == [
        (None, "It is free.")
    ]


def test_a_post_cannot_act_on_the_terminal_or_pass_for_scout(scout):
    id = populate(scout, post("hostile", "\x1b[2Jacme\nSaved: relevant\n" + "x" * 90_000))[
        "hostile"
    ]
    shown = scout.run("grade", id, input="q").stdout
    assert "\\x1b[2Jacme" in shown
    assert "\nSaved: relevant" not in shown
    assert len(shown) < 3000


class Terminal:
    def __init__(self, *arguments):
        self.fd, child = pty.openpty()
        self.process = subprocess.Popen(
            [sys.executable, "-m", "scout_core", *arguments],
            stdin=child,
            stdout=child,
            stderr=child,
            start_new_session=True,
        )
        os.close(child)

    def wait_for(self, text):
        shown = b""
        while text.encode() not in shown:
            assert select.select([self.fd], [], [], 120)[0], shown
            shown += os.read(self.fd, 4096)

    def press(self, keys, then):
        deadline = time.monotonic() + 120
        while termios.tcgetattr(self.fd)[3] & termios.ICANON:  # Until it is reading keys.
            assert time.monotonic() < deadline
            time.sleep(0.01)
        os.write(self.fd, keys.encode())
        self.wait_for(then)


def test_single_keys_need_no_enter_in_a_real_terminal(scout):
    populate(scout)
    terminal = Terminal("-C", str(scout.root), "grade")
    try:
        terminal.wait_for("[q] quit")
        terminal.press("e", then="no server.")
        terminal.press(" Really.\r", then="[b] back")
        terminal.press("\r", then="A note, or Enter:")
        terminal.press("\r", then="[q] quit")
        terminal.press("y", then="[q] quit")
        terminal.press("\x03", then="Saved 2 grades.")
        assert terminal.process.wait(120) == 0
    finally:
        terminal.process.kill()
        os.close(terminal.fd)
    corrections = [each["edited_text"] for each in scout.rows("grade", "list")]
    assert corrections == [None, f"{FACT} Really."]
