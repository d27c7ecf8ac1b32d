"""A model that drafts for every post is held to the same rules as the facts drafter."""

from tests.plugins.drafting.facts.helping import DOSSIER_FACTS, FACTS, POSTS
from tests.plugins.models.llm.standin import stating

HURT = "Acme's autofix deleted imports that we needed and broke production. Furious."


def citing(id):
    return stating({"id": id, **FACTS[id]})


def test_only_helpful_drafts_surface_and_no_call_is_spent_on_the_rest(scout, server, use):
    scout.without += ["scout-intents"]
    use(relevance="keywords", drafter="llm")
    scout.dossier(name="Acme", facts=DOSSIER_FACTS, disclosure="Maintainer here.")
    server.draft = lambda asked: citing(POSTS[asked.data["post"]][1])
    scout.scan(*POSTS)
    assert {row["text"]: row["draft"] for row in scout.rows("list")} == {
        text: None if cause else f"Maintainer here. {FACTS[id]['text']}"
        for text, (_, id, cause) in POSTS.items()
    }
    asked = {each.data["post"] for each in server.asked("draft")}
    assert asked == {text for text, (_, _, cause) in POSTS.items() if cause != "asks_nothing"}


def test_a_critic_cannot_revise_a_draft_into_an_unhelpful_one(scout, server, use):
    use(relevance="keywords", drafter="llm")
    scout.dossier(name="Acme", facts=DOSSIER_FACTS)
    server.draft = lambda _: citing("restart")
    server.critic = lambda _: {
        "reason": "",
        "verdict": "revise",
        "revised_draft": citing("autofix"),
    }
    scout.scan(HURT)
    assert [row["status"] for row in scout.rows("list")] == ["critic_rejected"]
