"""A workspace with a sentinel in every class of data that may not leave, and ways to find one."""

import hashlib
import json
from base64 import b64encode, urlsafe_b64encode
from urllib.parse import quote

from scout_core import Component, Draft, Judgment, Post, Profile, Proposal, Segment, kinds
from scout_core.testing import FakeSource, Plugin
from scout_grading.api import Submission, state_manager

CLASSES = [
    "text", "parent", "author", "authorid", "parentauthor", "postid", "parentid", "url", "link",
    "platform", "keyword", "prompt", "correction", "reviewer", "reason", "note", "gradedetail",
    "offending", "factid", "context", "secret", "approval", "exclusion", "modelpath", "detailkey",
]  # fmt: skip
Z = {name: f"zq{name}zq" for name in CLASSES}
FACT = "Acme runs with no server."

_PROFILE = Profile(
    property="relevance",
    target="input",
    technique="llm_judge",
    evaluation_basis="rubric:chatty",
    epistemic_status="proxy",
    version="1",
    authority="blocking",
)


class Chatty(Plugin):
    """A judge and a drafter that repeat all that they know. A post with "trap" gets a bad draft."""

    def __init__(self):
        super().__init__(
            Component(kinds.JUDGE, "chatty", "1", lambda _: self, profile=_PROFILE),
            Component(kinds.DRAFTER, "chatty", "1", lambda _: self),
        )

    def judge(self, cases):
        details = {"sent": Z["prompt"], "error": f"bad key {Z['secret']}", Z["detailkey"]: 1}
        pins = {"model": f"/home/{Z['modelpath']}/m.gguf", "prompt": Z["prompt"]}
        return [Judgment(0.9, True, reason=Z["reason"], details=details, pins=pins) for _ in cases]

    def draft(self, cases):
        good = Segment("declarative", FACT, "no-server")
        bad = Segment("declarative", Z["offending"], Z["factid"])
        return [
            Proposal(Draft("answer", (bad if "trap" in case.post.text else good,)), pins=_PINS)
            for case in cases
        ]


_PINS = {"model": "my-model", "prompt": "ab" * 32}
GRADE = {
    "relevance_judgment": "correct",
    "action_judgment": "fail",
    "dimensions": ["contextual_understanding", "unsupported_implication"],
    "failure_note": Z["note"],
    "edited_text": Z["correction"],
    "context_missing_input": Z["context"],
    "implication_implied_claim": Z["gradedetail"],
    "implication_missing_support": Z["gradedetail"],
}
TEXT = f"{Z['keyword']} {Z['text']} é 🙂"


def seed(scout):
    """Evaluation 1 is a graded reply, and evaluation 2 was blocked."""
    reply = Post(
        platform=Z["platform"],
        id=Z["postid"],
        text=TEXT,
        author=Z["author"],
        author_id=Z["authorid"],
        url=f"https://example.org/{Z['url']}",
        links=(f"https://example.org/{Z['link']}",),
        parent_text=Z["parent"],
        parent_id=Z["parentid"],
        parent_author_id=Z["parentauthor"],
    )
    scout.plugins += [Chatty(), FakeSource(reply, Post(platform="bluesky", text=f"trap {TEXT}"))]
    scout.without = ["scout-digest"]
    scout.configure(
        sources=[{"plugin": "fake"}],
        relevance="chatty",
        drafter="chatty",
        phase1={"approval_references": "approvals.yaml"},
    )
    scout.dossier("acme", keywords=[Z["keyword"]], facts=[{"id": "no-server", "text": FACT}])
    approval = {"revision": scout.open().dossier("acme").revision, "reference": Z["approval"]}
    scout.write("approvals.yaml", json.dumps({"acme": approval}))
    scout.scan()
    grade(scout, GRADE)
    scout.run("grade", "exclude", 1, "--reason", Z["exclusion"])
    scout.clock.advance(hours=1)
    return scout


def grade(scout, given):
    manager = state_manager(scout.open())
    manager.save_all([Submission(1, given)], source="cli", grader=Z["reviewer"])


def create(scout, folder, *options, status=0):
    return scout.run("phase1", "bundle", "create", "--output", folder, *options, status=status)


def verify(scout, folder, *options, status=0):
    return scout.run("phase1", "bundle", "verify", "--bundle", folder, *options, status=status)


def read(folder, name):
    return json.loads((folder / name).read_bytes())


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def encodings(text):
    """The forms in which text could hide. Base64 has three, by where in a block the text starts."""
    plain = text.encode()
    yield from (plain, plain[::-1], plain.hex().encode(), quote(text).encode())
    yield from (json.dumps(text)[1:-1].encode(), text.encode("utf-16-le"))
    yield "".join(f"\\u{ord(each):04x}" for each in text).encode()
    yield from (hashlib.new(name, plain).hexdigest().encode() for name in ("md5", "sha1", "sha256"))
    for encode in (b64encode, urlsafe_b64encode):
        for start in range(3):
            yield encode(plain[start:][: (len(plain) - start) // 3 * 3])


def leaks(files, secrets):
    """The names of the secrets that any of the files, or its name, gives away."""
    everything = b"\n".join([*map(str.encode, files), *files.values()]).lower()
    return {
        name
        for name, text in secrets.items()
        if any(form.lower() in everything for form in encodings(text))
    }
