"""A dossier's file changes by its one claim and its version, and by nothing else."""

import codecs
import json
from difflib import ndiff

import pytest
import yaml
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st

from scout_canonical._claims import Claim, next_version
from scout_canonical._dossier_file import edited
from scout_core import Dossier, read_yaml, structure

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

    -   {id: licence, text: It is MIT.}

# Links
resources: [{id: start, label: Start, canonical_url: "https://example.org/#a"}]
"""
PLAIN = {
    "project": "acme",
    "keywords": ["acme"],
    "facts": [{"id": "server", "text": "It needs no server."}],
}
HEAD = "project: acme\nkeywords: [acme]\n"
SERVER = HEAD + "facts:\n- id: server\n  text: It needs no server.\n"
LAYOUTS = {
    "commented": COMMENTED,
    "indentless": SERVER,
    "no last newline": SERVER.rstrip(),
    "json": json.dumps(PLAIN),
    "indented json": json.dumps(PLAIN, indent=2),
    "markers": f"%YAML 1.1\n---\n{SERVER}...\n",
    "flow": HEAD + "facts: [{id: server, text: None., safe_phrasings: [A.]}]  # Few.\n",
    "long flow": SERVER + "  safe_phrasings: [\n    A.,\n    B.,\n  ]\n",
    "empty list": SERVER + "  safe_phrasings: []  # None yet.\nversion:\n",
    "empty key": SERVER + "  safe_phrasings:\n  questions: [Why?]\n",
    "one for a list": SERVER + "  safe_phrasings: Serverless.\n",
    "spelt loosely": SERVER.replace("facts", "Facts") + "  Safe phrasings:\n  - A.\n",
    "alias": SERVER.replace("[acme]", "&k [acme]") + "  questions: *k\n",
}
FACT = Claim(fact_id="size", text="It is small: 1 MB.", questions=("How big?",), source="ada")
PHRASING = Claim(fact_id="server", text="There is no server.", rewords=True)


@pytest.fixture(scope="module")
def change(tmp_path_factory):
    path = tmp_path_factory.mktemp("editing") / "dossier.yaml"

    def read(content):
        path.write_bytes(content)
        return structure(read_yaml(path), Dossier, path)

    def change(content, how):
        """The new bytes, which must read as the changed dossier."""
        before = read(content)
        after = evolve(how(before), version=next_version(before.version))
        result = edited(content, before, after, "its source")
        assert read(result) == after
        return result

    return change


def test_only_the_new_lines_differ(change):
    both = change(change(COMMENTED.encode(), FACT.added_to), PHRASING.added_to).decode()
    lines = ndiff(COMMENTED.splitlines(), both.splitlines())
    assert [line for line in lines if line[0] in "+-"] == [
        '- version: "3"   # Raise it when you edit.',
        '+ version: "5"   # Raise it when you edit.',
        "+             - There is no server.  # its source",
        "+     - id: size",
        "+       text: 'It is small: 1 MB.'",
        "+       questions:",
        "+       - How big?",
        "+       source: ada",
    ]
    assert "source: ada\n\n# Links\nresources" in both


@pytest.mark.parametrize("claim", [FACT, PHRASING], ids=["fact", "phrasing"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_layout_takes_a_claim_and_gives_it_up(change, layout, claim):
    added = change(LAYOUTS[layout].encode(), claim.added_to)
    removed = change(added, claim.removed_from).decode()
    for line in LAYOUTS[layout].splitlines():
        assert "".join(line.partition("# ")[1:]) in removed
    if "json" in layout:
        assert json.loads(added)["version"] == 2


@pytest.mark.parametrize("facts", ["", "facts:\n", "facts: []\n", "facts: ~\n", "# facts:\n"])
def test_the_first_fact(change, facts):
    assert b"\n  - id: size\n" in change((HEAD + facts).encode(), FACT.added_to)


@pytest.mark.parametrize(
    ("bom", "encoding", "newline"),
    [(codecs.BOM_UTF8, "utf-8", "\r\n"), (codecs.BOM_UTF16_BE, "utf-16be", "\r")],
)
def test_encoding_and_line_endings_stay(change, bom, encoding, newline):
    def saved(text):
        return bom + text.replace("\n", newline).encode(encoding)

    clean = change(COMMENTED.encode(), FACT.added_to).decode()
    assert change(saved(COMMENTED), FACT.added_to) == saved(clean)


def test_a_proposed_fact_moves_and_its_comments_stay(change):
    proposed = "proposed_facts:\n- id: size  # Check it.\n  text: 'It is small: 1 MB.'\n"
    moved = change((SERVER + proposed).encode(), FACT.added_to).decode()
    assert moved.endswith("  source: ada\nproposed_facts:\n# Check it.\n")


@settings(max_examples=60)
@given(
    st.text(st.characters(exclude_categories=["Cc", "Cs", "Cn"]), min_size=1).filter(str.split),
    st.sampled_from([FACT, PHRASING]),
    st.sampled_from([None, True, False]),
    st.integers(2, 6),
)
def test_any_text_stays_text(change, text, claim, flow, indent):
    content = yaml.safe_dump(PLAIN, default_flow_style=flow, indent=indent, width=30).encode()
    claim = evolve(claim, text=text)
    change(change(content, claim.added_to), claim.removed_from)


def test_the_next_version():
    versions = {"9": "10", "1.10": "1.11", "v07": "v08", "beta": "beta.1", "2026-01": "2026-01.1"}
    assert {each: next_version(each) for each in versions} == versions
