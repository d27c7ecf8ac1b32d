import json

import pytest

from tests.plugins.drafting.gates.support import KEYS, LICENCE, NO_SERVER


def draft(text):
    segment = {"type": "declarative", "fact_id": "no-server", "text": text}
    return json.dumps({"posture": "answer", "segments": [segment]}, indent=2)


@pytest.fixture
def gate(scout):
    scout.dossier("acmedb", **KEYS)

    def run(content, *more, project="acmedb", status=0):
        file = scout.write("draft.json", content)
        line = ("gate", "--project", project, "--platform", "forum", "--draft", file, *more)
        return scout.run(*line, status=status)

    return run


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_supported_draft_passes_however_it_was_saved(gate, scout, encoding):
    printed = gate(draft(NO_SERVER).replace("\n", "\r\n").encode(encoding), "--json").stdout
    expected = {"passed": True, "reason_codes": [], "violations": [], "text": NO_SERVER}
    assert json.loads(printed) == expected
    assert not (scout.root / "scout.db").exists()


def test_a_blocked_draft_says_why_and_where(gate):
    result = json.loads(gate(draft(LICENCE), "--json", status=1).stdout)
    assert (result["passed"], result["reason_codes"]) == (False, ["safe_phrasing"])
    assert r"segments[0]: '\x1b[2J'" in gate(draft("\x1b[2J"), status=1).stdout


def test_an_undeclared_platform_has_the_default_limit(gate, scout):
    scout.configure(default_length_limit=10)
    assert "limit is 10" in gate(draft(NO_SERVER), status=1).stdout


def test_an_unknown_project_blocks(gate):
    printed = gate(draft(NO_SERVER), project="acme", status=1).stdout
    assert "missing_dossier: No project is named 'acme' (projects: acmedb)" in printed


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{\n"posture": }', "line 2: not JSON"),
        (b'{"posture": "\xe9"}', "not UTF-8"),
        ("[]", "expected keys and values"),
        ('{"posture": "shout"}', "posture: expected one of"),
        ('{"posture": "ask", "segment": []}', "the nearest is 'segments'"),
        ('{"posture": "ask", "posture": "answer"}', "given twice"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
        pytest.param(" " * 2_000_001, "2 MB", id="large"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(gate, content, message):
    printed = gate(content, status=2).stderr
    assert "draft.json" in printed
    assert message in printed


def test_a_prohibition_that_cannot_work_stops_the_run(scout):
    scout.dossier(prohibitions=[{"id": "a", "regex": "(?<=x)y"}, {"id": "b", "phrase": "\u200b"}])
    printed = scout.run("project", "check", status=2).stderr
    assert "acme.yaml: prohibitions[0].regex" in printed
    assert "acme.yaml: prohibitions[1].phrase" in printed
