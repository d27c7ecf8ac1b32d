import pytest

README = """\
---
title: Front matter is not part of the text.
---
# 🚀 **BoltDB**: a small database

[![build](https://ci.example/badge.svg)](https://ci.example)

BoltDB is an *embedded* database, e.g. for
phones. It needs [no server](https://bolt.example) to run.
Version 1.5 reads `.csv` files as tables.

<!-- This comment is not a fact at all. -->
Install it with this command:

```sh
echo This is code and not a fact.
```

- Every write is durable & atomic.

| A table of things that are | not facts in any way |
|---|---|

## Contributing

Pull requests are always very welcome.
"""
SENTENCES = {
    "BoltDB is an embedded database, e.g. for phones.": "README.md:8",
    "It needs no server to run.": "README.md:9",
    "Version 1.5 reads .csv files as tables.": "README.md:10",
    "Every write is durable & atomic.": "README.md:19",
}


def add(scout, *more, readme=README, status=0):
    path = scout.write("README.md", readme)
    return scout.run("project", "add", "bolt", "--from", path, *more, status=status)


def bolt(scout):
    return scout.open().dossier("bolt")


@pytest.mark.parametrize(
    "readme", [README, "\ufeff" + README.replace("\n", "\r\n")], ids=["lf", "crlf"]
)
def test_without_a_model_sentences_are_taken_as_they_stand(scout, readme):
    scout.configure()
    add(scout, readme=readme)
    dossier = bolt(scout)
    assert {fact.text: fact.source for fact in dossier.proposed_facts} == SENTENCES
    assert (dossier.name, dossier.facts) == ("BoltDB", ())
    assert [keyword.text for keyword in dossier.keywords] == ["BoltDB", "bolt"]
    assert dossier.description == " ".join(list(SENTENCES)[:2])


def test_a_sentence_may_start_with_a_name_in_lower_case(scout):
    sentences = [
        "bolt reads CSV, JSON, etc. in approx. one second.",
        "bolt runs on Yahoo! servers too, i.e. anywhere.",
        "bolt is free for any use.",
    ]
    scout.configure()
    add(scout, readme=" ".join(sentences))
    assert [fact.text for fact in bolt(scout).proposed_facts] == sentences


def test_the_command_line_wins(scout, server):
    add(scout, "--no-model", "--keyword", "zap", "--description", "Mine.")
    dossier = bolt(scout)
    assert (dossier.description, dossier.keywords[0].text, server.requests) == ("Mine.", "zap", [])


def test_a_model_proposes_facts_that_each_cite_a_line(scout, server):
    server.propose = lambda _: {
        "description": "A database.",
        "keywords": ["embedded database", "boltdb", ""],
        "facts": [
            {"sentence": 2, "text": "BoltDB needs no server.", "questions": ["Any server?"]},
            {"sentence": 99, "text": "BoltDB cures colds.", "questions": []},
        ],
    }
    add(scout)
    dossier = bolt(scout)
    [fact] = dossier.proposed_facts
    assert fact.source == "README.md:9: It needs no server to run."
    assert fact.questions == ("Any server?",)
    assert [keyword.text for keyword in dossier.keywords] == ["BoltDB", "bolt", "embedded database"]
    assert scout.rows("usage")[0]["calls"] == 1


def test_a_failing_model_writes_nothing(scout, server):
    server.propose = lambda _: "Sorry."
    assert "--no-model" in add(scout, status=1).stderr
    assert not (scout.root / "dossiers/bolt.yaml").exists()


@pytest.mark.parametrize(
    ("readme", "status", "told"),
    [("# Bolt", 1, "no sentence"), (b"\xff\xfe#\0", 2, "UTF-8"), ("a" * 1_000_001, 2, "1 MB")],
    ids=["empty", "utf-16", "large"],
)
def test_an_unusable_readme_is_named(scout, readme, status, told):
    assert told in add(scout, readme=readme, status=status).stderr


def test_a_proposed_fact_is_used_only_once_it_is_accepted(scout):
    scout.configure()
    add(scout)
    scout.scan("bolt: it needs no server to run?")
    scout.run("project", "accept", "bolt", "needs-server")
    scout.scan("bolt: so it needs no server to run?")
    drafts = [row["draft"] for row in scout.rows("list", "--project", "bolt")]
    assert drafts == [None, "It needs no server to run."]


def test_accepting_asks_about_each_and_keeps_the_rest_of_the_file(scout):
    add(scout, "--no-model")
    path = scout.root / "dossiers/bolt.yaml"
    path.write_text("# My note\nversion: 1.10\nexclude: [no]\n" + path.read_text())
    scout.run("project", "accept", "bolt", input="y\nn\ns\nq\n")
    texts = list(SENTENCES)
    assert [fact.text for fact in bolt(scout).facts] == texts[:1]
    assert [fact.text for fact in bolt(scout).proposed_facts] == texts[2:]
    scout.run("project", "accept", "bolt", "nonesuch", status=2)
    scout.run("project", "accept", "bolt", "--all")
    assert (len(bolt(scout).facts), bolt(scout).proposed_facts) == (3, ())
    assert path.read_text().startswith("# My note\nversion: 1.10\nexclude: [no]\n")
