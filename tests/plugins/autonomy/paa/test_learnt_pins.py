"""What a component declares as learnt may change under a grant, and no other pin may."""

import pytest

from scout_embedding import EMBEDDER
from scout_paa._grants import _insert
from tests.plugins.autonomy.paa.world import ACCEPT, FACT, Writer, ask, at, grade, promote
from tests.plugins.judging.embedding.tiny import tiny_model
from tests.plugins.models.llm.standin import StandIn


@pytest.fixture
def cascade(hitl, tmp_path):
    """The real cascade, embedding judge and learner. Every post goes on to the language model."""
    with StandIn() as server:
        hitl.configure(
            relevance="cascade",
            cascade={"low": 0, "high": 1},
            embedding={"model": str(tiny_model(tmp_path))},
            model=server.settings(),
        )
        yield hitl


def judges_pins(scout, row):
    return scout.open().store.evaluations([row["id"]])[0].verdicts[0].pins


def accept_two_at_hotl(scout):
    pins = []
    for _ in range(3):
        row = ask(scout)
        assert (row["status"], row["draft"], at(scout)) == ("surfaced", FACT, "hotl")
        pins.append(judges_pins(scout, row).get("embedding_grades_sha256"))
        grade(scout, [row["id"]], ACCEPT)
    assert len(set(pins)) == 3


def test_an_accepting_grade_does_not_demote_a_cascade(cascade):
    ask(cascade)
    promote(cascade)
    accept_two_at_hotl(cascade)


def as_released(monkeypatch, setup):
    """Have the next promotion store these rows, as release 0.1.0 would have."""

    def record(workspace, motion_id, _):
        _insert(workspace, motion_id, {"acme": setup})

    monkeypatch.setattr("scout_paa._motions.record_grant", record)


def test_a_released_grant_that_recorded_a_learnt_pin_still_holds(cascade, monkeypatch):
    grade(cascade, [ask(cascade)["id"]], ACCEPT)
    pins = judges_pins(cascade, ask(cascade))
    assert "embedding_grades_sha256" in pins
    setup = {"judge": "cascade v1", "judge pins": " and ".join(sorted(pins))}
    as_released(monkeypatch, setup | {f"judge {name}": pin for name, pin in pins.items()})
    promote(cascade)
    accept_two_at_hotl(cascade)


def test_a_released_grant_covers_the_pins_that_it_did_and_no_others(hitl, monkeypatch):
    writer = Writer(hitl)
    setup = {"drafter model": "small", "drafter prompt": "one", "drafter pins": "model and prompt"}
    as_released(monkeypatch, {"drafter": "writer v1", **setup})
    promote(hitl)
    for index in ("one", "two"):
        writer.pins |= {"index": index}
        assert ask(hitl)["status"] == "surfaced"
    writer.pins |= {"model": "large"}
    assert ask(hitl)["status"] == "pending"


def test_a_pin_that_is_not_declared_as_learnt_is_fixed_whatever_its_name(hitl):
    writer = Writer(hitl)
    writer.pins |= {"weights": "one"}
    ask(hitl)
    promote(hitl)
    writer.pins |= {"weights": "two"}
    assert ask(hitl)["status"] == "pending"


def test_a_released_cascade_is_demoted_by_the_new_version_of_its_first_judge(cascade, monkeypatch):
    pins = dict(judges_pins(cascade, ask(cascade)))
    assert pins.pop("embedding_version") == "2"
    setup = {"judge": "cascade v1", "judge pins": " and ".join(sorted(pins))}
    as_released(monkeypatch, setup | {f"judge {name}": pin for name, pin in pins.items()})
    promote(cascade)
    assert (ask(cascade)["status"], at(cascade)) == ("pending", "hitl")


def test_a_released_grant_ends_where_facts_are_chosen_by_new_weights(hitl, monkeypatch, tmp_path):
    hitl.configure(facts={"matching": "embedding"}, embedding={"model": str(tiny_model(tmp_path))})
    pins = hitl.open().get(EMBEDDER, "embedding").pins
    setup = {"drafter": "facts v1", "drafter pins": " and ".join(sorted(pins))}
    as_released(monkeypatch, setup | {f"drafter {name}": pin for name, pin in pins.items()})
    promote(hitl)
    assert (ask(hitl)["status"], at(hitl)) == ("pending", "hitl")
