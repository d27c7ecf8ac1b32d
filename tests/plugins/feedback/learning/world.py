"""One keyword with two senses, which the dossier cannot tell apart and grades can."""

import random

from tests.plugins.feedback.grading.world import give

WORDS = {
    "code": "compiler borrow crate macro trait lifetime async syntax linker generics",
    "metal": "vinegar primer fender hinge welding chassis sandpaper railing bolts paint",
    "game": "raid wipe loot clan bunker sulfur respawn turret airdrop squad",
}


def posts(topic, count, start=0, **keys):
    return [
        {"id": f"{topic}-{n}", "author": f"{topic}-{n}", "text": text(topic, n), **keys}
        for n in range(start, start + count)
    ]


def text(topic, seed):
    return " ".join(["rust", *random.Random(seed).sample(WORDS[topic].split(), 4), f"n{seed}"])


def set_up(scout, model, **settings):
    scout.without = ["scout-digest"]
    scout.configure(relevance="embedding", embedding={"model": model}, **settings)
    scout.dossier("rust", description="rust")


def grade(scout, rows, wanted="code"):
    marks = ({"post_id": row["id"], "relevant": row["id"].startswith(wanted)} for row in rows)
    return give(scout, *marks)


def listed(scout, *options):
    return {row["post_id"]: row for row in scout.rows("list", "--all", *options)}


def passed(scout, rows):
    """The share of these posts that are relevant."""
    found = listed(scout)
    return sum(found[row["id"]]["relevant"] for row in rows) / len(rows)
