import pytest

from scout_core import Case, Dossier, Draft, Post, Segment, kinds, structure
from scout_core.testing import CriticSuite
from tests.plugins.drafting.facts.support import ASKS_FOR_NO_SERVER, KEYS, NO_SERVER

DOSSIER = structure({"project": "acmedb", **KEYS}, Dossier, "test")
FACT = Segment("declarative", NO_SERVER, "no-server")
REPHRASED = Segment("declarative", "No server is needed.", "no-server")
START, DOCS, FAQ = (Segment("resource", resource_id=id) for id in ("start", "docs", "faq"))
THANKS = Segment("framing", "Thanks for asking!")


class TestConformance(CriticSuite):
    name = "rule_critic"


def review(scout, *segments, text="Does it need a server?", **post):
    critic = scout.open().get(kinds.CRITIC, "rule_critic")
    [found] = critic.critique([(Case(Post(text=text, **post), DOSSIER), Draft("answer", segments))])
    return found.value, found.reason_codes, found.revised and found.revised.segments


@pytest.mark.parametrize(
    "text",
    [
        "Does it need a server?",
        "Is it true that no server is needed?",
        "I want an app with no ads and no bots.",
        "I read https://example.org/start-here already.",
    ],
)
def test_a_useful_reply_is_approved(scout, text):
    assert review(scout, THANKS, FACT, START, text=text) == ("approve", (), None)


def test_what_adds_nothing_is_cut(scout):
    assert review(scout, FACT, REPHRASED) == ("revise", ("repetition",), (FACT,))
    assert review(scout, START, DOCS, FAQ) == ("revise", ("too_many_links",), (START, DOCS))
    linked = review(scout, FACT, START, text="I read https://example.org/start/, but how?")
    assert linked == ("revise", ("already_said",), (FACT,))


def test_a_long_reply_loses_its_courtesy_and_then_its_tail(scout):
    scout.configure(default_length_limit=100)
    assert review(scout, THANKS, FACT, START, DOCS) == ("revise", ("too_long",), (FACT, START))


def test_a_reply_with_nothing_new_is_rejected(scout):
    assert review(scout, THANKS) == ("reject", ("no_substance",), None)
    repeated = review(scout, THANKS, FACT, parent_text="Try it. No server is needed.")
    assert repeated == ("reject", ("already_said",), None)


@pytest.mark.parametrize("wish", ["No vendors, please.", "(no self-promotion)", "Don’t @ me"])
def test_an_author_who_wants_no_pitch_gets_none(scout, wish):
    scout.dossier("acmedb", **KEYS)
    scout.scan(f"{ASKS_FOR_NO_SERVER} {wish}")
    [row] = scout.rows("list")
    assert (row["status"], row["reason_codes"]) == ("critic_rejected", ["unwelcome"])


def test_it_is_an_advisory_rule_and_no_model(scout):
    profile = scout.open().find(kinds.CRITIC, "rule_critic").profile
    assert (profile.technique, profile.authority) == ("deterministic", "advisory")
