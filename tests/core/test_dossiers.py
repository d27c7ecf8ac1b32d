from datetime import date

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from scout_core import ConfigError, Keyword, read_yaml

CLEAN = """\
project: acme
description: |
  A café's database.
keywords: [acme, {text: Go, case_sensitive: true}]
facts:
  - id: small
    text: It is small.
last_reviewed: 2026-12-13
"""


def read(scout, content):
    scout.write("dossiers/acme.yaml", content)
    return scout.open().dossier("acme")


def problem(scout, content):
    with pytest.raises(ConfigError) as raised:
        read(scout, content)
    return str(raised.value)


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.encode("utf-16"),
        "---\n# My project\n\n" + CLEAN + "\n\n",
        CLEAN.replace("keywords", "Keywords").replace("last_reviewed", "Last reviewed"),
        CLEAN.replace("2026-12-13", "13/12/2026"),
        CLEAN.replace("2026-12-13", "Dec 13, 2026"),
        CLEAN + "exclude:\nteam: []\n",
    ],
)
def test_a_file_as_people_save_it_is_the_same_revision(scout, content):
    assert read(scout, content).revision == read(scout, CLEAN).revision


def test_text_stays_as_it_was_typed(scout):
    dossier = read(scout, "project: acme\nversion: 1.10\nkeywords: [no, 007, C#, 1e3, 2026-01-02]")
    assert dossier.version == "1.10"
    assert dossier.keywords == tuple(map(Keyword, ["no", "007", "C#", "1e3", "2026-01-02"]))


def test_a_review_date_keeps_its_day_in_any_zone(scout):
    dossier = read(scout, CLEAN.replace("2026-12-13", "2026-12-13T00:30:00+02:00"))
    assert dossier.last_reviewed == date(2026, 12, 13)


def test_one_error_names_the_file_and_every_bad_key(scout):
    message = problem(scout, "project: acme\nkeywrds: [a]\nfacts: [{id: a}]\nlast_reviewed: never")
    assert all("acme.yaml" in line for line in message.splitlines())
    assert "keywrds: unknown key; the nearest is 'keywords'" in message
    assert "facts[0].text: required, but missing" in message
    assert "last_reviewed: 'never' is not a date" in message


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("project: acme", "give a description or keywords"),
        ("project: ../acme\nkeywords: [a]", "must be one word"),
        ("project: acme\nkeywords: a, b", "expected a list, such as [a, b]"),
        ("project: acme\nkeywords:\n  - #acme\n", "quote any that starts with '#'"),
        ("project: acme\ndescription: Acme: a database", "quotes around text"),
        (CLEAN.replace("2026-12-13", "03/04/2026"), "could be 04 March 2026 or 03 April 2026"),
        (CLEAN + "facts: []", "'facts' is given twice"),
        (CLEAN.replace("last_", "  - {id: small, text: b}\nlast_"), "'small' more than once"),
        (CLEAN.encode("cp1252"), "save it as UTF-8"),
        (CLEAN + "name: " + "[" * 100 + "]" * 100, "limit of 64"),
    ],
)
def test_a_bad_dossier_names_its_cause(scout, content, cause):
    assert cause in problem(scout, content)


def test_an_alias_bomb_is_refused(scout):
    levels = [f"k{n}: &k{n} [{', '.join([f'*k{n - 1}'] * 9)}]" for n in range(1, 30)]
    assert "aliases are expanded" in problem(scout, "\n".join(["k0: &k0 boom", *levels]))


def test_two_dossiers_for_one_project_are_both_named(scout):
    scout.write("dossiers/copy.yml", CLEAN)
    message = problem(scout, CLEAN)
    assert "copy.yml" in message
    assert "acme.yaml" in message


documents = st.recursive(
    st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text().filter(lambda k: k != "<<"), inner),
    max_leaves=8,
)


@given(document=documents)
def test_any_document_of_text_reads_back(tmp_path, document):
    path = tmp_path / "any.yaml"
    path.write_text(yaml.safe_dump({"key": document}), encoding="utf-8")
    assert read_yaml(path) == {"key": document}
