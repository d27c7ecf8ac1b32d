import pytest

from scout_dossiers.api import accept_facts
from scout_editor.api import EditConflict

DOSSIER = """\
# My note
project: bolt
version: 1.10
keywords: [bolt, no]
proposed_facts:
- {id: server, text: Bolt needs no server to run.}
- {id: csv, text: Bolt reads CSV files.}  # Check this.
- {id: atomic, text: Every write is atomic.}
- {id: small, text: Bolt is small.}
"""


@pytest.fixture
def path(scout):
    return scout.write("dossiers/bolt.yaml", DOSSIER)


def ids(scout):
    dossier = scout.open().dossier("bolt")
    return [[fact.id for fact in facts] for facts in (dossier.facts, dossier.proposed_facts)]


def test_a_proposed_fact_is_used_only_once_it_is_accepted(scout, path):
    scout.scan("bolt: it needs no server to run?")
    scout.run("project", "accept", "bolt", "server")
    scout.scan("bolt: so it needs no server to run?")
    drafts = [row["draft"] for row in scout.rows("list", "--project", "bolt")]
    assert drafts == [None, "Bolt needs no server to run."]


def test_accepting_asks_about_each_and_keeps_the_rest_of_the_file(scout, path):
    assert "0 facts, 4 proposed facts" in scout.run("project", "check").stdout
    scout.run("project", "accept", "bolt", input="y\nn\ns\nq\n")
    assert ids(scout) == [["server"], ["atomic", "small"]]
    scout.run("project", "accept", "bolt", "nonesuch", status=2)
    scout.run("project", "accept", "bolt", "--all")
    assert ids(scout) == [["server", "atomic", "small"], []]
    assert path.read_text().startswith(DOSSIER.partition("proposed")[0])
    assert "# Check this." in path.read_text()


def test_a_fact_that_was_reworded_since_it_was_shown_is_not_accepted(scout, path):
    shown = scout.open().dossier("bolt").revision
    path.write_text(DOSSIER.replace("is small", "cures colds"))
    with pytest.raises(EditConflict):
        accept_facts(scout.open(), "bolt", ["small"], revision=shown)
