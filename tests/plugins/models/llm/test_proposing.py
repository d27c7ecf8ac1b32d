README = "# BoltDB\n\nBoltDB is an embedded database.\nBoltDB needs no server to run.\n"


def add(scout, *more, readme=README, status=0):
    path = scout.write("README.md", readme)
    return scout.run("project", "add", "bolt", "--from", path, *more, status=status)


def bolt(scout):
    return scout.open().dossier("bolt")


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
    assert fact.source == "README.md:4: BoltDB needs no server to run."
    assert fact.questions == ("Any server?",)
    assert [keyword.text for keyword in dossier.keywords] == ["BoltDB", "bolt", "embedded database"]
    assert scout.rows("usage")[0]["calls"] == 1


def test_a_failing_model_writes_nothing(scout, server):
    server.propose = lambda _: "Sorry."
    assert "--no-model" in add(scout, status=1).stderr
    assert not (scout.root / "dossiers/bolt.yaml").exists()
