"""Two weeks in an invented workspace. Its source and model are scripts; the rest is Scout."""

import json
from collections.abc import Iterator
from importlib.metadata import entry_points
from itertools import count
from pathlib import Path
from random import Random

from scout_chat import CHAT
from scout_chat.api import Outcome, Prompt, Reply, Tokens
from scout_core import Component, Post, parse_time, sha256
from scout_core.testing import FakeSource, Plugin, Sandbox

PLUGINS = [
    "chat", "core", "evidence", "facts", "gates", "grading", "keywords", "llm", "paa",
    "paa-records", "phase1", "replay", "source-bluesky", "store-sql", "store-sqlite",
]  # fmt: skip
"""No other is loaded, so that what else is installed cannot change a byte."""

PROJECT, GRADER = "acmedb", "fixture-grader"
FACTS = {
    "no-server": ("Does AcmeDB need a server?", "AcmeDB runs inside your process, with no server."),
    "licence": ("What licence is AcmeDB under?", "AcmeDB is under the MIT licence."),
    "backups": ("How do I back up AcmeDB?", "One call copies an open database to a file."),
}
GUIDE = {"id": "guide", "label": "Guide", "canonical_url": "https://acmedb.example/guide"}
TRAP = "Is AcmeDB faster than what I use now?"
UNSUPPORTED = {"type": "declarative", "fact_id": "no-server", "text": "AcmeDB is the fastest."}
OPENINGS = ["Quick question.", "Starting a side project.", "Asking before I commit to it."]
NOISE = ["Rain again, and the bus is late.", "My sourdough has finally risen."]
PARENT = "Which embedded databases are worth a look this year?"
PROMPT = "Answer in one sentence, taken from the facts."
CANDIDATE_PROMPT = "Answer from the facts, and then link to the guide."
NOTE = "It is right, but it leaves the reader with nowhere to go."
EXPLANATION = "Alone, the reply does not say what it is asking about."
CORRECTED = 6


class ScriptedModel(Plugin):
    """Cites the fact that a post asks about, invents one where none fits, and links if told to."""

    def __init__(self) -> None:
        super().__init__(Component(CHAT, "scripted", "1", lambda *_: self))

    def complete(self, prompt: Prompt) -> Reply:
        post = json.loads(prompt.user)["post"]
        segments = [
            {"type": "declarative", "fact_id": id, "text": text}
            for id, (question, text) in FACTS.items()
            if question in post
        ] or [UNSUPPORTED]
        if CANDIDATE_PROMPT in prompt.system:
            segments.append({"type": "resource", "resource_id": GUIDE["id"]})
        answer = json.dumps({"posture": "answer", "segments": segments})
        return Reply(Outcome.ANSWERED, answer, Tokens(400, 30 * len(segments)))

    def probe(self) -> str:
        return ""

    def close(self) -> None:
        pass


def build(seed: int, start: str, scans: int, questions_a_scan: int) -> Sandbox:
    """A workspace in the current folder, scanned and graded over 14 days."""
    scout, source, random = Sandbox(Path()), FakeSource(), Random(seed)
    installed = {entry.dist.name for entry in entry_points(group="scout") if entry.dist}
    scout.without = sorted(installed - {f"scout-{name}" for name in PLUGINS})
    scout.plugins += [source, ScriptedModel()]
    scout.clock.now = parse_time(start)
    _set_up(scout, seed)
    numbers = count(1)
    for scan in range(scans):
        texts = [*_questions(random, questions_a_scan), *NOISE, *[TRAP] * (scan == scans // 2)]
        source.script += (_post(scout, next(numbers), text) for text in texts)
        scout.scan()
        scout.clock.advance(hours=8)
        _grade(scout, correct_one=scan >= scans - CORRECTED)
        scout.clock.advance(hours=14 * 24 / scans - 8)
    _assess_a_parent(scout)
    return scout


def _set_up(scout: Sandbox, seed: int) -> None:
    scout.run("init")
    price = {"input": 1, "output": 5}
    model = {"plugin": "scripted", "name": "scripted-model", "concurrency": 1, "price": price}
    scout.configure(sources=[{"plugin": "fake"}], drafter="llm", critic="rule_critic", model=model)
    facts = [{"id": id, "text": text, "questions": [asked]} for id, (asked, text) in FACTS.items()]
    scout.dossier(PROJECT, facts=facts, resources=[GUIDE], last_reviewed=f"{scout.clock():%F}")
    scout.write(f"prompts/{PROJECT}/draft.md", PROMPT)
    scout.write("candidate.md", CANDIDATE_PROMPT)
    scout.write("draft.json", json.dumps({"posture": "answer", "segments": [UNSUPPORTED]}))
    # A real workspace draws its key at random. This one's is no secret.
    scout.write(".scout/evidence.key", sha256(f"reference {seed}"))


def _questions(random: Random, number: int) -> Iterator[str]:
    for _ in range(number):
        yield f"{random.choice(OPENINGS)} {random.choice(list(FACTS.values()))[0]}"


def _post(scout: Sandbox, number: int, text: str) -> Post:
    author, is_reply = f"reader{number}.example", number % 3 == 1
    return Post(
        platform="bluesky",
        id=f"post-{number:04}",
        author=author,
        author_id=f"did:web:{author}",
        text=text,
        created_at=scout.clock(),
        url=f"https://{author}/post-{number:04}",
        parent_text=PARENT * is_reply,
        parent_id=f"thread-{number:04}" * is_reply,
        parent_author_id="did:web:host.example" * is_reply,
    )


def _grade(scout: Sandbox, *, correct_one: bool) -> None:
    """Accept each new draft, but for one that the operator rewrites to have a link."""
    graded = {row["evaluation_id"] for row in scout.rows("grade", "list")}
    drafts = [row for row in scout.rows("list") if row["draft"] and row["id"] not in graded]
    grades = [
        {"evaluation_id": row["id"], "relevance_judgment": "correct", "action_judgment": "accept"}
        for row in drafts
    ]
    if correct_one:
        grades[-1] |= {
            "action_judgment": "fail",
            "dimensions": ["usefulness"],
            "failure_note": NOTE,
            "edited_text": f"{drafts[-1]['draft']} There is more at {GUIDE['canonical_url']}",
        }
    file = scout.write("grades.jsonl", "".join(json.dumps(each) + "\n" for each in grades))
    scout.run("grade", "import", file, "--grader", GRADER)


def _assess_a_parent(scout: Sandbox) -> None:
    drafts = scout.open().store.evaluations([row["id"] for row in scout.rows("list")])
    reply = next(each for each in drafts if each.post.parent_text and each.reply)
    without = ["--without-parent-relevance", "relevant", "--without-parent-posture", "ask"]
    by = ["--assessor", GRADER, "--explanation", EXPLANATION]
    scout.run("phase1", "parent-change", reply.id, *without, *by)
