"""YAML ends an unquoted text at ` #`, and at a comma inside brackets. Scout says so."""

import pytest

HEAD = "project: acme\nkeywords: [acme]\n"
FACT = HEAD + "facts:\n  - id: a\n    text: "


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (FACT + "Encryption works once PR #42 is merged.", 5),
        (FACT + "Encryption works once PR\n      #42 is merged.", 5),
        (FACT + "It is fast. #1 in the benchmarks.", 5),
        (FACT + "Ask in #help on our server", 5),
        (FACT + "Lines that start with # are ignored", 5),
        (FACT + "Every leading # marks a comment.", 5),
        (FACT + "A.\n    safe_phrasings:\n      - See issue #7.", 7),
        (FACT + "A.\n    safe_phrasings: [It is small, and fast.]", 6),
        (FACT + "A.\n    questions: [Does it run on Linux, Windows or macOS?]", 6),
        (HEAD + "facts: [{id: a, text: It is free, unless you sell it.}]", 3),
        (HEAD + "description: Posts tagged #rustlang", 3),
        (HEAD + "description: #1 database", 3),
        (HEAD + "disclosure: Maintainer #ad", 3),
        (HEAD + "prohibitions:\n  - id: a\n    phrase: ranked #1", 5),
        (
            HEAD
            + "resources:\n  - id: a\n    label: Issue #9\n    canonical_url: http://a.example",
            5,
        ),
    ],
)
def test_the_line_is_named(scout, text, line):
    scout.write("dossiers/acme.yaml", text + "\n")
    message = scout.run("project", "check", status=2).stderr
    assert f"acme.yaml, line {line}: " in message
    assert "Quote it" in message


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_scan_is_refused_however_the_file_was_saved(scout, encoding):
    text = "# 数据库 🚀\n" + FACT + "It works once PR #42 is merged.\n"
    scout.write("dossiers/acme.yaml", text.replace("\n", "\r\n").encode(encoding))
    assert '"It works once PR #42 is merged."' in scout.run("scan", status=2).stderr


@pytest.mark.parametrize(
    "text",
    [
        FACT + '"It works once PR #42 is merged."',
        FACT + "It is written in C#, see https://a.example/#why.",
        FACT + ">\n      It works once PR #42 is merged.",
        FACT + "It needs no server. # checked in May.",
        FACT + "It needs no server # Checked in May",
        FACT + "No server.   # a note",
        FACT + "It is free to use # checked",
        FACT + "Backups are built in # since May",
        FACT + "It needs no server  #todo\n    #questions: [Why?]",
        FACT + "A.\n    questions: [Why?, How big is it?, pricing]",
        "project: acme #mine\nversion: 3 #2 was wrong\nmute: #nobody\nkeywords:\n  - acme #main",
        "project: acme\nkeywords: [embedded database, yahoo!]\nname: Acme # as shown",
    ],
)
def test_quoted_text_and_plain_comments_pass(scout, text):
    scout.write("dossiers/acme.yaml", text + "\n")
    scout.run("project", "check")


def test_a_file_that_is_not_read_is_named(scout):
    scout.write("dossiers/acme.yaml.txt", HEAD)
    assert "acme.yaml.txt is not read" in scout.run("project", "check").stderr
    assert "acme.yaml.txt is not read" in scout.run("scan", status=2).stderr
