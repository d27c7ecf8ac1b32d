import subprocess
import sys
import threading

import pytest

from scout_llm.api import usage
from tests.loopback import Response
from tests.plugins.models.llm.standin import completion

PRICE = {"input": 10, "output": 50}


def posts(count, word="lunch"):
    return [f"{word} {number}" for number in range(count)]


def start_scan(scout, texts):
    file = scout.write("own.jsonl", "".join(f'{{"text": "{text}"}}\n' for text in texts))
    command = [sys.executable, "-m", "scout_core", "-C", scout.root, "scan", "--from", file]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL)


def test_calls_overlap_up_to_the_concurrency(scout, server, use):
    use({"concurrency": 8})
    together, slots = threading.Barrier(8, timeout=60), threading.Semaphore(8)

    def in_company(request):
        assert slots.acquire(blocking=False)
        together.wait()
        slots.release()
        return server.respond(request)

    server.script += [None, *[in_company] * 16]
    assert scout.scan(*posts(17))["model_calls"] == len(server.requests) == 17


def test_a_scans_budget_goes_to_the_most_promising_and_the_rest_waits(scout, server, use):
    use({"concurrency": 16}, budget={"scan": {"calls": 4}})
    counts = scout.scan(*posts(4), "an embedded one", *posts(3, "acme"))
    assert (counts["model_calls"], counts["postponed"], counts["failed"]) == (4, 4, 0)
    assert {each.data["post"] for each in server.asked()} == {"an embedded one", *posts(3, "acme")}
    assert scout.scan()["judged"] == 4


def test_a_small_budget_is_left_enough_to_draft_the_best_posts(scout, use):
    use({"concurrency": 16}, drafter="llm", budget={"scan": {"calls": 7}})
    counts = scout.scan(*posts(20), *posts(5, "acme"))
    assert (counts["surfaced"], counts["model_calls"]) == (2, 7)


def test_even_one_call_a_scan_makes_progress(scout, use):
    use(drafter="llm", budget={"scan": {"calls": 1}})
    scout.scan(*posts(3, "acme"))
    assert [scout.scan()["surfaced"] for _ in range(2)] == [0, 1]


def test_a_days_budget_spans_scans_and_ends_at_midnight(scout, server, use):
    use(budget={"day": {"calls": 3}})
    assert scout.scan(*posts(5))["model_calls"] == 3
    assert "budget.day.calls: 3" in scout.run("scan").stderr
    assert scout.rows("usage")[0]["budget_today"] == {"calls": {"used": 3, "limit": 3}}
    scout.clock.advance(hours=12)
    assert scout.scan()["model_calls"] == 2


@pytest.mark.parametrize(("unit", "limit"), [("tokens", 20_000), ("usd", 0.25)])
def test_tokens_and_money_hold_when_every_call_uses_all_that_it_can(
    scout, server, use, unit, limit
):
    def greedy(asked):
        used = {"prompt_tokens": len((asked.system + asked.user).encode()), "completion_tokens": 99}
        return Response(completion({"reason": "", "relevant": False}) | {"usage": used})

    server.relevance = greedy
    model = {"concurrency": 16, "price": PRICE, "max_output_tokens": 99}
    use(model, budget={"scan": {unit: limit}})
    assert scout.scan(*posts(40, "数据库"))["postponed"]
    [total] = usage(scout.open())
    spent = total.usd if unit == "usd" else total.input_tokens + total.output_tokens
    assert 0.85 * limit < spent <= limit


def test_a_budget_in_money_needs_a_price(scout, use):
    use(budget={"day": {"usd": 1}})
    assert "needs the price of stand-in" in scout.run("scan", status=2).stderr


@pytest.mark.slow
def test_a_days_budget_holds_across_processes(scout, server, use):
    use({"concurrency": 8}, budget={"day": {"calls": 0}})
    scout.scan(*posts(200))
    use({"concurrency": 8}, budget={"day": {"calls": 60}})
    assert [scan.wait() for scan in [start_scan(scout, ["tea"]) for _ in range(3)]] == [0] * 3
    assert len(server.requests) == 60


@pytest.mark.slow
def test_a_killed_scan_loses_no_answer_and_blocks_no_other(scout, server, use):
    use({"concurrency": 1}, budget={"day": {"calls": 100}})
    reached = threading.Event()
    server.script += [None, None, lambda request: reached.set() or server.hang(request)]
    with start_scan(scout, posts(5)) as scan:
        assert reached.wait(120)
        scan.kill()
    counts = scout.scan()
    assert (counts["judged"], counts["model_calls"]) == (5, 3)
