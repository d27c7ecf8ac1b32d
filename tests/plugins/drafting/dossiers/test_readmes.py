"""`scout project add --from`, on READMEs that have the habits of real ones."""

import pytest

from scout_core import ConfigError, Docs
from scout_dossiers.api import propose_dossier

MARKDOWN = """\
---
title: Front matter is not part of the text.
---
# 🚀 **BoltDB**: a small database

[![build](https://ci.example/badge.svg)](https://ci.example)

BoltDB is an *embedded* database, e.g. for
phones. It needs [no server](https://bolt.example) to run.
BoltDB 1.5 reads `.csv` files as tables. This is rather handy.

<!-- BoltDB has a comment that is no fact. -->
BoltDB is installed with this command:

```sh
echo BoltDB has code that is no fact.
```

- Every write is durable & atomic.
- We think that BoltDB is great.

| BoltDB has a table that is no fact. |
|---|

> BoltDB is so fast that the team cried.

"BoltDB is the best thing that ever happened." — Ada

See the [BoltDB guide](https://bolt.example/guide) for more.

## Usage

The second argument is optional.

## Who's using BoltDB?

### Companies

BoltDB is used by many large banks.

## License

BoltDB is free as in freedom.
"""
RST = """\
.. image:: https://bolt.example/banner.png

|build| |coverage|

:Version: 1.5
:Keywords: database, embedded, small things

Donations
=========

Open Collective
---------------

BoltDB is kept alive by your gifts.

Sponsors
========

Megacloud is a serverless platform with a free tier.

What's an embedded database?
============================

BoltDB is an *embedded* database, e.g. for
phones. It needs `no server <https://bolt.example>`_ to run.

    BoltDB is so fast that the team cried.

    -- Ada

- **Handy**

    BoltDB 1.5 reads ``.csv`` files as :class:`tables`.

    - Every write is durable & atomic.

.. include:: secret.txt

Example::

    BoltDB has code that is no fact.

.. |build| image:: https://ci.example/build.svg
    :alt: BoltDB is built with great care.
.. |coverage| image:: https://ci.example/coverage.svg
"""
FACTS = [
    "BoltDB is an embedded database, e.g. for phones.",
    "BoltDB needs no server to run.",
    "BoltDB 1.5 reads .csv files as tables.",
    "Every write is durable & atomic.",
]


def add(scout, path, *more, slug="boltdb", status=0):
    return scout.run("project", "add", slug, "--from", path, *more, status=status)


@pytest.mark.parametrize(
    ("file", "text", "lines"),
    [
        ("README.md", MARKDOWN, [8, 9, 10, 19]),
        ("README.md", "\ufeff" + MARKDOWN.replace("\n", "\r\n"), [8, 9, 10, 19]),
        ("README.rst", RST, [24, 25, 33, 35]),
        ("README", RST, [24, 25, 33, 35]),
    ],
    ids=["markdown", "windows", "rst", "no suffix"],
)
def test_only_sentences_that_stand_alone_are_proposed(scout, monkeypatch, file, text, lines):
    monkeypatch.chdir(scout.write("secret.txt", "BoltDB is a secret of this machine.\n").parent)
    add(scout, scout.write(file, text))
    dossier = scout.open().dossier("boltdb")
    assert [fact.text for fact in dossier.proposed_facts] == FACTS
    assert [int(fact.source.split(":")[1]) for fact in dossier.proposed_facts] == lines
    assert dossier.proposed_facts[1].source.endswith(": It needs no server to run.")
    assert (dossier.name, dossier.facts, dossier.link_style) == ("BoltDB", (), "natural")
    assert [keyword.text for keyword in dossier.keywords] == ["BoltDB"]
    assert dossier.description == " ".join(FACTS[:2])


@pytest.mark.parametrize("text", [MARKDOWN, RST], ids=["markdown", "rst"])
def test_the_function_takes_pasted_text_and_neither_prints_nor_writes(scout, capsys, text):
    dossier = propose_dossier(scout.open(), "boltdb", text=text)
    assert [fact.text for fact in dossier.proposed_facts] == FACTS
    assert (tuple(capsys.readouterr()), list(scout.root.glob("dossiers/*"))) == (("", ""), [])


def test_a_sentence_may_start_with_a_name_in_lower_case(scout):
    sentences = [
        "bolt reads CSV, JSON, etc. in approx. one second.",
        "bolt runs on Yahoo! servers too, i.e. anywhere.",
    ]
    dossier = propose_dossier(scout.open(), "bolt", text=" ".join(sentences))
    assert [fact.text for fact in dossier.proposed_facts] == sentences


@pytest.mark.parametrize(
    ("file", "text"),
    [
        (
            "pyproject.toml",
            '[project]\nname = "boltdb"\ndescription = "Storage for small devices"\n'
            '[project.urls]\nDocumentation = "https://bolt.example/docs/"',
        ),
        (
            "setup.cfg",
            "[metadata]\nname = boltdb\ndescription = Storage for small devices\n"
            "project_urls =\n  Documentation = https://bolt.example/docs/",
        ),
        (
            "PKG-INFO",
            "Name: boltdb\nSummary: Storage for small devices\n"
            "Project-URL: Docs, https://bolt.example/docs/\n\nA copy of the README.",
        ),
        (
            "Cargo.toml",
            '[package]\nname = "boltdb"\ndescription = "Storage for small devices"\n'
            'documentation = "https://bolt.example/docs/"',
        ),
    ],
    ids=lambda text: text[:14],
)
def test_a_folder_gives_its_metadata_and_its_docs(scout, tmp_path, file, text):
    (folder := scout.root.parent / "bolt" / "docs").mkdir(parents=True)
    (folder / "index.md").write_text("# Hello")
    (folder.parent / "Readme.rst").write_text(RST)
    (folder.parent / file).write_text(text)
    (folder.parent / "package.json").write_text("{broken")
    assert "package.json: passed over" in add(scout, folder.parent, slug="mine").stderr
    dossier = scout.open().dossier("mine")
    assert (dossier.name, len(dossier.proposed_facts)) == ("BoltDB", len(FACTS))
    assert dossier.description.startswith(f"Storage for small devices. {FACTS[0]}")
    assert dossier.docs == (Docs("../bolt/docs", "https://bolt.example/docs/"),)


def test_a_name_that_is_given_as_weak_is_not_also_strong(scout):
    add(scout, scout.write("README.md", MARKDOWN), "--weak-keyword", "boltdb")
    dossier = scout.open().dossier("boltdb")
    assert (dossier.keywords, dossier.weak_keywords[0].text) == ((), "boltdb")


@pytest.mark.parametrize(
    ("readme", "status", "told"),
    [("# Bolt", 1, "no sentence"), (b"\xff\xfe#\0", 2, "UTF-8"), ("a" * 1_000_001, 2, "1 MB")],
    ids=["empty", "utf-16", "large"],
)
def test_an_unusable_readme_is_named(scout, readme, status, told):
    assert told in add(scout, scout.write("README.md", readme), status=status).stderr


def test_a_folder_with_nothing_to_read_is_named(scout, tmp_path):
    (empty := tmp_path / "empty").mkdir()
    with pytest.raises(ConfigError, match="no README"):
        propose_dossier(scout.open(), "bolt", path=empty)


@pytest.mark.parametrize(
    "definition",
    ["Bolt is a library for writing Discord bots.", "A changelog generator for busy maintainers."],
)
def test_a_product_may_be_about_what_is_housekeeping_for_others(scout, definition):
    text = f"# Bolt\n\n{definition}\n\nBolt users can get help on Discord.\n"
    scout.run("project", "add", "bolt", "--from", scout.write("README.md", text))
    dossier = scout.open().dossier("bolt")
    assert definition in dossier.description
    assert "get help" not in repr(dossier)


def test_a_given_description_makes_up_for_a_readme_that_has_none(scout):
    line = ["project", "add", "bolt", "--from", scout.write("README.md", "# Bolt\n\nTODO\n")]
    assert "give a description" in scout.run(*line, status=1).stderr
    scout.run(*line, "--description", "A small database.")
    assert scout.open().dossier("bolt").description == "A small database."
