"""A keyword with three senses, of which the description names one."""

from tests.plugins.feedback.learning.world import WORDS, listed, posts

DESCRIPTION = f"Rust: {WORDS['code']}"
CODE, METAL, GAME = (posts(topic, 20) for topic in WORDS)


def set_up(scout, model, **settings):
    scout.without = ["scout-digest", "scout-intents"]
    scout.configure(relevance="embedding", embedding={"model": model}, **settings)
    scout.dossier("rust", description=DESCRIPTION)


def start_again(scout, model):
    set_up(scout, model, store="sqlite:///other.db")
    scout.run("store", "create")


def pins(scout):
    """The profile that each post's latest evaluation pinned."""
    ids = {row["id"]: post for post, row in listed(scout).items()}
    evaluations = scout.open().store.evaluations(list(ids))
    return {ids[each.id]: each.verdicts[0].pins.get("senses_sha256") for each in evaluations}


def group_of(scout, topic):
    groups = scout.rows("project", "senses", "rust")
    [group] = (each for each in groups if set(each["words"]) & set(WORDS[topic].split()))
    return group
