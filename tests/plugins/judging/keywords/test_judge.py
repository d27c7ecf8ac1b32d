def test_only_a_strong_keyword_makes_a_post_relevant(scout):
    scout.dossier("acmedb", weak_keywords=["acme"], exclude=["hiring"])
    scout.scan("AcmeDB is quick", "an Acme anvil", "AcmeDB is hiring", "nothing")
    rows = scout.rows("list", "--all")
    assert [(row["text"], row["relevant"]) for row in rows[:2]] == [
        ("AcmeDB is quick", True),
        ("an Acme anvil", False),
    ]
    assert sum(row["relevant"] for row in rows) == 1


def test_a_dossier_without_keywords_is_told_that_it_finds_nothing(scout):
    scout.dossier(keywords=[], description="Databases.")
    posts = scout.write("posts.jsonl", '{"text": "a database"}\n')
    assert "acme has no keywords" in scout.run("scan", "--from", posts).stderr


def test_an_invisible_keyword_is_refused(scout):
    scout.dossier(exclude=["\u200b"])
    assert "exclude[0]: '\\u200b' has only" in scout.run("project", "check", status=2).stderr
