"""Makes this release's workspace, which every later release must open whole.

    ./run python -m tests.promises.released_workspace NAME

Run it once for each release. Beside the workspace it keeps what the commands showed of it. The
posts and grades are invented, and the models are stand-ins.
"""

import json
import shutil
import sys
from contextlib import chdir, closing
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from scout_api import Scout
from scout_core import Post
from scout_core.testing import FakeSource, Sandbox
from tests.plugins.autonomy.paa.world import ACCEPT, FAIL, INBOUND, paa
from tests.plugins.autonomy.phase1.fortnight import FACTS, QUESTION
from tests.plugins.judging.embedding.tiny import tiny_model
from tests.plugins.models.llm.standin import StandIn
from tests.plugins.surfaces.notify.support import Receiver
from tests.plugins.surfaces.web.helpers import Site
from tests.stores import dump, sql

RELEASED = Path(__file__).parent / "released"
ASKING = f"{QUESTION} Maybe acme."
SOURCES = [{"plugin": "file", "url": "feed.jsonl"}]
LISTINGS = [
    "list --all --json",
    "list --project boltdb --all --json",
    "list --project boltdb --view reply --json",
    "list --view done --json",
    "grade list --json",
    "grade history 1 --json",
    "feedback list --json",
    "review list --json",
    "canonical list --json",
    "paa list",
    f"paa show {INBOUND}",
]


def shown(scout, line):
    """What a command prints: one JSON value, or one a line."""
    printed = scout.run(*line.split()).stdout
    lines = [printed] if printed.startswith(("{\n", "[\n")) else printed.splitlines()
    return [json.loads(each) for each in lines]


def scan(scout, *posts):
    """Add texts or rows to the source, scan it, and return their evaluations' ids."""
    feed = scout.root / "feed.jsonl"
    first = len(feed.read_text().splitlines())
    rows = [
        {"platform": "bluesky", "id": f"p{n}", "author": f"reader{n}.example"}
        | ({"text": post} if isinstance(post, str) else post)
        for n, post in enumerate(posts, first)
    ]
    with feed.open("a") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)
    scout.scan()
    ids = {row["post_id"]: row["id"] for row in scout.rows("list", "--all")}
    return [ids[row["id"]] for row in rows]


def grade(scout, ids, judgment):
    lines = "".join(json.dumps({"evaluation_id": id, **judgment}) + "\n" for id in ids)
    (file := Path("../grades.jsonl")).write_text(lines)
    scout.run("grade", "import", file, "--grader", "ada")


def try_each_feature(scout):
    with StandIn() as model:
        budget = {"day": {"calls": 100}}
        settings = {"model": model.settings(), "budget": budget, "sources": SOURCES}
        scout.configure(relevance="llm", drafter="llm", **settings)
        [first] = scan(scout, {"text": ASKING, "parent_text": "Which database?"})
        grade(scout, [first], ACCEPT)
        grade(scout, [first], FAIL | {"edited_text": "Acme is a library, so it has no server."})
        scout.run("feedback", "replay", "--evaluator", "keywords")
    without = ["--without-parent-relevance", "relevant", "--without-parent-posture", "ask"]
    by = ["--assessor", "ada", "--explanation", "Alone, it might be about another acme."]
    scout.run("phase1", "parent-change", first, *without, *by)
    Site(scout).act(first, "done")

    embedding = {"model": str(tiny_model(Path("..")))}
    scout.configure(relevance="embedding", embedding=embedding, sources=SOURCES)
    lunch, _ = scan(scout, "Lunch at the café, 我用筷子 🙂", "I like the acme logo.")
    grade(scout, [lunch], {"relevant": False})
    scout.run("grade", "exclude", lunch, "--reason", "Too easy.")

    scout.configure(sources=SOURCES, notifiers=["webhook"])
    scan(scout, {"id": "p2", "author": "reader2.example", "text": "I like the new acme logo."})
    gone = {"author": "gone.example", "text": ASKING}
    (file := Path("../gone.jsonl")).write_text(json.dumps(gone))
    scout.run("scan", "--from", file)
    scout.run("forget", "--author", gone["author"])
    paa(scout, "activate", "canonical_promotion")
    scout.run("canonical", "propose", "acme", "Acme is free.", "--source", "LICENSE")


def follow_a_conversation(scout):
    """A second project, with a team, a rival, docs, a choice of sense and a new name."""
    embedding = {"model": str(tiny_model(Path("..")))}
    scout.configure(relevance="embedding", embedding=embedding, sources=SOURCES)
    scout.write("manual/backups.md", "# Backups\n\nBolt can back up a database while it runs.\n")
    docs = [{"path": "manual", "url": "https://bolt.example/"}]
    scout.dossier("bolt", team=["maker.example"], rivals=["rivet"], docs=docs)
    scan(scout, *(f"I like bolt, for reason {number}." for number in range(8)))
    [group, *_] = scout.rows("project", "senses", "bolt")
    scout.run("project", "senses", "bolt", "--keep", group["id"])

    scout.configure(sources=SOURCES)
    scan(
        scout,
        {"id": "q", "author": "asker.example", "text": "Can bolt back up a database?"},
        {"id": "a", "author": "maker.example", "text": "Try the manual.", "parent_id": "q"},
        {"id": "f", "author": "asker.example", "text": "That did not work.", "parent_id": "a"},
        "Is there an alternative to rivet?",
        "I use rivet at work.",
    )
    ids = {row["post_id"]: row["id"] for row in scout.rows("list", "--project", "bolt")}
    scout.run("label", ids["q"], "intent", "request")
    Scout(scout.open()).grade_as_model(ids["f"], True, model="stand-in")
    fact = ["--question", "How do I back up?", "--text", "Bolt can back up while it runs."]
    scout.run("canonical", "add", ids["q"], *fact, "--yes")
    scout.run("project", "rename", "bolt", "boltdb")
    (scout.root / "dossiers/boltdb.yaml").unlink()  # It is archived, so the audit leaves it out.


def earn_autonomy(scout):
    """Two weeks of approvals and grades, an audit, and a motion refused before one is carried."""
    scout.plugins.append(live := FakeSource())
    scout.configure(sources=[{"plugin": "fake"}], notifiers=["webhook"])

    def ask(times):
        names = [f"asker{len(live.script) + n}" for n in range(times)]
        live.script += (Post(platform="forum", id=n, author=n, text=ASKING) for n in names)
        scout.scan()
        return [row["id"] for row in scout.rows("review", "list")]

    scout.clock.advance(days=1)
    paa(scout, "activate", INBOUND)
    for _ in range(14):
        ids = ask(3)
        scout.run("review", "approve", *ids)
        grade(scout, ids, ACCEPT)
        scout.clock.advance(days=1)
    scout.run("phase1", "audit", "--decision", decision := "../decision.json")
    for verdict, reason in [("reject", "Not yet read."), ("approve", "Read it.")]:
        proposal = ["--to", "hotl", "--evidence", decision, "--actor", "ada"]
        motion = paa(scout, "propose", INBOUND, *proposal)["motion_id"]
        paa(scout, verdict, motion, "--reason", reason, "--actor", "grace")
        scout.clock.advance(hours=1)
    ask(1)


def make():
    """Fill the current folder, and return what a later release must find in it."""
    with closing(Sandbox(Path())) as scout, pytest.MonkeyPatch.context() as patch, Receiver(patch):
        patch.setenv("LOGNAME", "ada")
        scout.run("init")
        wording = {"disclosure": "Maintainer here.", "link_style": "natural"}
        scout.dossier(facts=FACTS, last_reviewed=f"{scout.clock():%F}", **wording)
        scout.write("feed.jsonl", "")
        try_each_feature(scout)
        follow_a_conversation(scout)
        earn_autonomy(scout)
        scout.configure(sources=SOURCES)
        sql(scout, "VACUUM")
        return {
            "now": scout.clock().isoformat(),
            "rows": {table: len(rows) for table, rows in dump(scout).items()},
            "shown": {line: shown(scout, line) for line in LISTINGS},
        }


def main(release):
    name = RELEASED / release
    if Path(f"{name}.zip").exists():
        sys.exit(f"{release} is released, and its files must not change")
    with TemporaryDirectory() as folder:
        (root := Path(folder, "workspace")).mkdir()
        with chdir(root):
            contents = make()
        shutil.rmtree(root / "digests")  # They are made from the store.
        print("wrote", shutil.make_archive(name, "zip", root))
    Path(f"{name}.json").write_text(json.dumps(contents, sort_keys=True) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
