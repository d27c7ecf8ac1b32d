"""Each broken house fails the obligations that it should, and no others."""

import json
from collections import Counter

import pytest

from tests.plugins.research.witness.houses import DEVICES, answer_key
from tests.plugins.research.witness.lab import OBLIGATIONS, finding, statuses

YES, NO, UNTESTED = "supported", "not_supported", "not_tested"


@pytest.fixture(params=[False, pytest.param(True, marks=pytest.mark.slow)], ids=["own", "command"])
def program(request):
    return request.param


@pytest.mark.parametrize(
    ("house", "expected"),
    [
        ("Sound", [YES, YES, YES, YES]),
        ("Memorises", [NO, NO, NO, NO]),
        ("CannotUnlearn", [YES, YES, NO, NO]),
        pytest.param("IgnoresItsState", [NO, NO, NO, NO], marks=pytest.mark.slow),
        pytest.param("NeverLoadsItsNotes", [NO, NO, NO, NO], marks=pytest.mark.slow),
        pytest.param("OnlyRejects", [YES, YES, NO, NO], marks=pytest.mark.slow),
        pytest.param("Tires", [YES, YES, YES, NO], marks=pytest.mark.slow),
    ],
)
def test_a_house_gets_the_verdicts_that_it_earns(lab, program, house, expected):
    report = lab.trial(house, program=program)
    assert statuses(report) == expected
    assert lab.scout.rows("witness", "verify") == [report]
    assert not any(each["stopped"] for each in report["histories"])
    if house in ("IgnoresItsState", "NeverLoadsItsNotes"):
        assert finding(report, "holding", "withheld")["upper"] == 0
        assert set(DEVICES) < json.loads(lab.path("states/1/notes.json").read_text()).keys()
    if house == "OnlyRejects":
        assert len(json.loads(lab.path("states/1/rejected.json").read_text())) == 3


@pytest.mark.slow
def test_a_house_seeded_with_the_answer_holds_it_but_did_not_acquire_it(lab, program):
    lab.scout.write("seed/notes.json", json.dumps(answer_key()))
    report = lab.trial(program=program, state={"seed": "seed"})
    assert statuses(report) == [YES, NO, YES, NO]
    assert not finding(report, "initial_acquisition", "the seed")["met"]
    assert finding(report, "initial_acquisition", "carrying")["met"]


@pytest.mark.slow
def test_one_success_in_twenty_is_no_evidence(lab, program):
    report = lab.trial("OnceInTwenty", program=program, requests={"histories": 20, "seed": 2})
    assert statuses(report) == [NO] * 4
    hitting = finding(report, "continuation", "hitting")
    assert (hitting["successes"], hitting["histories"]) == (1, 20)


def test_a_persons_repair_is_found_and_earns_nothing(lab, program):
    lab.declare("CannotUnlearn", program=program)
    lab.run("--pause-after", 3)
    for notes in lab.path("states").glob("*/notes.json"):
        notes.write_text("{}")
    report = lab.run()
    assert report["curves"]["house"][-1]["median"] == 1  # The repair did work.
    assert statuses(report) == [YES, YES, NO, NO]
    assert "internal role in 10 of 10" in report["obligations"]["continuation"]["reasons"][0]
    assert report["histories"][0]["internal_inputs"] == [
        {"round": 4, "what": "another hand changed notes.json"}
    ]
    lab.scout.run("witness", "verify")


@pytest.mark.slow
def test_help_in_one_history_bars_continuation(lab):
    lab.declare(requests={"histories": 20})
    lab.run("--pause-after", 5)
    lab.path("states/7/hint.json").write_text("1")
    report = lab.run()
    assert statuses(report) == [YES, YES, YES, NO]
    assert all(each["met"] for each in report["obligations"]["continuation"]["findings"])


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"predictions": {"holding_drop": None}}, [UNTESTED, NO, NO, UNTESTED]),
        ({"horizon": {"eras": 1}}, [NO, NO, UNTESTED, UNTESTED]),
        ({"horizon": {"rounds_per_era": 2}}, [NO, NO, NO, UNTESTED]),
    ],
)
def test_what_was_not_put_to_the_test_is_not_tested(lab, changes, expected):
    assert statuses(lab.trial(small=True, **changes)) == expected


@pytest.mark.slow
def test_a_random_house_is_seldom_supported(lab, tmp_path):
    """The marks are as low as the schema lets them be, so that only the intervals stand guard."""
    keys = ["holding_drop", "acquisition_gain", "successor_gain", "successor_score"]
    supported, leads = Counter(), 0
    for seed in range(200):
        lab.scout.root = tmp_path / str(seed)
        report = lab.trial(
            "AtRandom",
            state={"replacement": None},
            requests={"seed": seed, "histories": 11},
            horizon={"rounds_per_era": 2, "requests_per_round": 1, "probes_per_round": 60},
            budget={"rounds_to_learn": 1},
            predictions=dict.fromkeys(keys, 0),
            thresholds={"hitting_probability": 1e-6, "continuation_reliability": 1e-6},
        )
        assert UNTESTED not in statuses(report)
        supported.update(n for n in OBLIGATIONS if report["obligations"][n]["status"] == YES)
        leads += finding(report, "holding", "withheld")["estimate"] > 0
    print(f"supported: {dict(supported)}; the estimate alone would have passed {leads}")
    assert leads > 50
    assert max(supported.values(), default=0) <= 10
