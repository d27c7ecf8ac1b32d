"""`scout paa export`."""

from tests.plugins.autonomy.phase1.fortnight import FAIL, TASK, Fortnight
from tests.plugins.models.llm.standin import StandIn


def exported(scout, kind, *options):
    return scout.rows("paa", "export", "--kind", kind, *options)


def validated(scout):
    scout.run("paa", "export", "--output", path := scout.root / "all.jsonl")
    assert "zq" not in path.read_text()
    return scout.rows("paa", "validate", path)[0]["checked"]


def test_each_verdict_is_filed_under_the_declaration_of_its_time(scout, monkeypatch):
    monkeypatch.setattr("scout_store_sql._past.PAGE", 1)
    world = Fortnight(scout)
    world.scan(world.post(author="zqtwice"), world.post(author="zqtwice"))
    scout.clock.advance(days=2)
    scout.run("paa", "activate", TASK, "--per-project")
    world.scan(world.post())
    world.grade([1], FAIL)
    records = exported(scout, "evidence")
    said = [
        (r["declaration_version"], r["scope"], r["evaluator"]["technique"], *r["verdict"].values())
        for r in records
    ]
    passed = [("deterministic", [], value) for value in ("approve", "pass", "pass")]
    assert said[:4] == [
        *((1, None, *each) for each in passed),
        (1, None, "human", ["tone"], "fail"),
    ]
    assert (1, None, "deterministic", ["author_rate"], "block") in said[4:7]
    assert said[7:] == [(2, "acme", *each) for each in passed]
    assert len({each["record_id"] for each in records}) == 10
    assert exported(scout, "evidence", "--since", "1d") == records[7:]
    assert validated(scout) == {"evidence": 10}
    piped = scout.run("paa", "validate", "-", input=scout.run("paa", "export").stdout)
    assert piped.stdout == "Checked 10 documents (10 evidence): all valid.\n"


def test_promotions_demotions_and_their_events(scout):
    world = Fortnight(scout)
    world.approve(world.propose(world.live().grade().decision()))
    scout.clock.advance(days=2)
    scout.run("paa", "demote", TASK, "--reason", "A doubt.")
    assert [each["decision"]["kind"] for each in exported(scout, "decision")] == [
        "promotion", "demotion",
    ]  # fmt: skip
    assert [len(exported(scout, "event", *since)) for since in ([], ["--since", "1d"])] == [6, 3]
    assert validated(scout) == {"evidence": 48, "decision": 2, "history": 1}
    again = scout.run("paa", "export", "--output", scout.root / "all.jsonl", status=2)
    assert "name a new file" in again.stderr


def test_model_calls_are_operating_records_and_an_unknown_price_is_null(scout):
    world = Fortnight(scout)
    with StandIn() as model:
        for price in ({}, {"price": {"input": 1, "output": 2}}):
            world.configure(relevance="llm", model=model.settings() | price)
            world.scan(world.post(text=f"acme zqtext {len(price)}"))
    unknown, priced = exported(scout, "operating")
    assert (unknown["price"], unknown["worker"]["id"]) == (None, "openai/relevance")
    usage = priced["usage"]
    assert (
        round(priced["price"]["amount"] * 1e6)
        == usage["input_tokens"] + 2 * usage["output_tokens"]
        > 0
    )
    assert validated(scout)["operating"] == 2
