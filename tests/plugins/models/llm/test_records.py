import pytest

from scout_core import Deletion, Post, StoreError
from scout_core.testing import FakeSource
from scout_llm._tables import ModelCalls
from scout_llm.api import calls
from tests.loopback import Response
from tests.plugins.models.llm.standin import FACTS
from tests.stores import sql, stored_bytes

pytestmark = pytest.mark.slow

PRICE = {"input": 10, "output": 50}


def test_why_shows_each_call(scout, use):
    use({"price": PRICE}, drafter="llm")
    scout.scan("acme")
    sections = {each["title"]: dict(each["lines"]) for each in scout.rows("why", 1)[0]["sections"]}
    assert {"Model call 2, draft: answered", "Model call 3, critic: answered"} < set(sections)
    call = sections["Model call 1, relevance: answered"]
    assert (call["tokens"], call["cost"]) == ("400 in, 20 out", "$0.005000")
    assert call["prompt"] == sections["Relevance: relevant"]["prompt"]


def test_an_answer_is_paid_for_once_until_the_prompt_or_model_changes(scout, use):
    def calls_for(*ids):
        return scout.scan(*({"id": id, "text": "acme"} for id in ids))["model_calls"]

    assert calls_for("a", "b", "c") == 1
    assert calls_for("d") == 0
    assert "Model call 1" in scout.run("why", 4).stdout
    scout.write("prompts/relevance.md", "Judge it.")
    assert calls_for("e") == 1
    use({"name": "another"})
    assert calls_for("f") == 1


def test_usage_adds_up_and_an_unknown_price_stays_unknown(scout, server, use):
    use({"price": PRICE, "draft": {"name": "unpriced"}}, drafter="llm", critic="none")
    server.script += [None, Response({"error": {"message": "No"}}, 400)]
    scout.scan("acme", "lunch", status=3)
    [report] = scout.rows("usage", "--by", "phase")
    assert (report["calls"], report["failed"], report["input_tokens"]) == (3, 1, 800)
    assert (report["usd"], report["known_usd"]) == (None, 0.005)
    assert {each["group"]: each["usd"] for each in report["groups"]} == {
        "draft": None,
        "relevance": 0.005,
    }
    assert "$0.005000 + unknown" in scout.run("usage").stdout
    scout.clock.advance(days=2)
    assert scout.rows("usage", "--since", "1d")[0]["calls"] == 0


def test_calls_are_append_only(scout):
    scout.scan("acme")
    with pytest.raises(StoreError, match="append-only"):
        scout.open().store.db.execute(ModelCalls.delete())


def test_retention_leaves_the_sums_of_calls_and_the_calls_of_kept_posts(scout, server, use):
    def reports():
        ways = ("day", "model", "phase", "project", "outcome")
        return [scout.rows("usage", "--by", way) for way in ways]

    scout.plugins.append(live := FakeSource())
    use({"price": {"input": 10_000, "output": 50_000}}, sources=[{"plugin": "fake"}])
    scout.scan("acme, from a file")
    server.script += [None, Response({"error": {"message": "No"}}, 400)]
    for day, status in enumerate([3, 0]):
        live.script += (Post(platform="forum", id=f"{day}{n}", text=f"{day}{n}") for n in "ab")
        scout.scan(status=status)
        scout.clock.advance(days=1)
    before = reports()
    assert (before[0][0]["calls"], before[0][0]["failed"], before[0][0]["usd"]) == (6, 1, 25)

    for days, left in [(87, 6), (2, 4), (0, 4), (1, 1)]:
        scout.clock.advance(days=days, minutes=1)
        scout.scan()
        assert len(list(calls(scout.open()))) == left
        assert reports() == before
    assert "Model call 1" in scout.run("why", 1).stdout
    [by_scan] = scout.rows("usage", "--by", "scan")
    assert [(each["group"], each["calls"]) for each in by_scan["groups"]] == [(None, 5), (1, 1)]
    assert scout.rows("usage", "--since", "91d")[0]["calls"] == 3
    assert sql(scout, "SELECT period FROM model_spending WHERE period > 'scan'") == [("scan 1",)]


@pytest.mark.parametrize("erased", ["post", "parent"])
def test_erasure_takes_the_answers_that_quote_a_post_and_leaves_the_calls(
    scout, server, use, erased
):
    # The draft is postponed, so the answer is kept and there is no evaluation.
    use(drafter="llm", budget={"scan": {"calls": 1}})
    server.relevance = lambda _: {"reason": "It says zanzibar.", "relevant": True}
    scout.scan({"id": "post", "text": "acme", "parent_id": "parent", "parent_text": "zanzibar"})
    assert b"It says zanzibar" in stored_bytes(scout)
    workspace = scout.open()
    workspace.erase(Deletion("file", erased))
    assert b"zanzibar" not in stored_bytes(scout)
    assert len(list(calls(workspace))) == 1


def test_a_post_erased_during_its_call_leaves_no_answer(scout, server):
    def erase_then_answer(_):
        with scout.open() as workspace:
            workspace.erase(Deletion("file", "post"))
        return {"reason": "It says zanzibar.", "relevant": True}

    server.relevance = erase_then_answer
    assert scout.scan({"id": "post", "text": "acme zanzibar"})["model_calls"] == 1
    assert b"zanzibar" not in stored_bytes(scout)


def test_a_dry_run_estimates_the_scan_and_leaves_no_trace(scout, server, use):
    use({"price": PRICE}, drafter="llm", budget={"day": {"calls": 3}})
    scout.dossier("acme", facts=FACTS, exclude=["hiring"])
    posts = scout.write("p.csv", "text\nacme\nlunch\nacme is hiring\n")
    before = set(scout.root.rglob("*"))
    [estimate] = scout.rows("scan", "--dry-run", "--from", posts)
    assert (set(scout.root.rglob("*")), server.requests) == (before, [])
    assert (estimate["waiting"], estimate["over_budget"]) == (3, ["budget.day.calls: 3"])
    assert 0 < estimate["usd"] < estimate["usd_at_most"]
    use(drafter="llm")
    assert scout.rows("scan", "--from", posts)[0]["model_calls"] == estimate["calls"] == 4


@pytest.mark.parametrize("options", [[], ["--prefilter"]])
def test_the_model_is_not_asked_or_costed_for_what_a_rule_decides(scout, server, use, options):
    use(drafter="llm")
    scout.dossier("acme", facts=FACTS, team=["maker"], rivals=["Zenith"])
    scout.scan({"id": "q", "author": "ada", "text": "Is acme down?"})
    server.requests.clear()
    posts = scout.write(
        "p.csv",
        "id,author,text,parent_id\na,maker,Upgrade,q\nf,ada,How do I do that?,a\n"
        "w,bob,Is there an alternative to Zenith?,\nz,cy,Zenith 5 is out,\n",
    )
    [estimate] = scout.rows("scan", "--dry-run", "--from", posts, *options)
    [counts] = scout.rows("scan", "--from", posts, *options)
    assert (estimate["waiting"], estimate["calls"]) == (3, counts["model_calls"]) == (3, 4)
    assert not server.asked("relevance")
    assert [row["post_id"] for row in scout.rows("list", "--view", "reply")] == ["f", "w"]


def test_a_dry_run_counts_only_what_is_new_or_waiting(scout, use):
    use(budget={"scan": {"calls": 1}})
    scout.scan("acme", "lunch")
    posts = scout.write("p.jsonl", '{"text": "acme"}\n{"text": "tea"}\n{"id": "2", "text": "acme"}')
    before = stored_bytes(scout)
    [estimate] = scout.rows("scan", "--dry-run", "--from", posts)
    assert (estimate["calls"], estimate["reused"], estimate["usd"]) == (2, 1, None)
    assert "unknown" in scout.run("scan", "--dry-run").stdout
    assert stored_bytes(scout) == before


def test_doctor_tries_the_server_without_a_paid_call(scout, server):
    def finding():
        workspace = scout.open()
        found = (
            each for some in workspace.hooks.scout_checks(workspace=workspace) for each in some
        )
        return next(each for each in found if each.subject == "model (relevance)")

    assert finding().outcome == "ok"
    server.script.append(Response({"error": {"message": "Bad key"}}, 401))
    assert "key_env" in finding().message
    assert {(each.method, each.path) for each in server.requests} == {("GET", "/v1/models")}
