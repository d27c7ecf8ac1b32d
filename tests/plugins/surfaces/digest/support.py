"""A drafter whose answers the posts dictate, and readers for what the digest writes."""

from html.parser import HTMLParser

from scout_core import Component, Draft, Oversight, Proposal, Segment, hookimpl, kinds
from scout_core.testing import Plugin

FACT = "Acme runs inside your process."
QUESTION = "Which version are you on?"


class Drafter:
    """Answers a post that has a question mark, and asks back if it has two."""

    def draft(self, cases):
        return [Proposal(self._draft(case.post.text.count("?"))) for case in cases]

    def _draft(self, marks):
        fact = Segment("declarative", FACT, "in-process")
        if marks > 1:
            return Draft("engage", (fact, Segment("question", QUESTION)))
        return Draft("answer", (fact,)) if marks else Draft("abstain", abstain_reason="Not asked.")


class NeedsApproval:
    @hookimpl
    def scout_oversight(self):
        return Oversight.APPROVAL


class Notices:
    def __init__(self, *lines):
        self.lines = lines

    @hookimpl
    def scout_digest_notices(self):
        return self.lines


def set_up(scout, **digest):
    scout.plugins = [Plugin(Component(kinds.DRAFTER, "scripted", "1", lambda _: Drafter()))]
    scout.configure(drafter="scripted", critic="none", digest={"timezone": "UTC", **digest})
    scout.dossier(facts=[{"id": "in-process", "text": FACT}])


class Page(HTMLParser):
    """The tags, links and text of some HTML, and the text directly inside each kind of tag."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.text, self.inside = [], [], "", {}
        self._open = None
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.links += [value for name, value in attrs if name in ("href", "src")]
        self._open = tag

    def handle_endtag(self, tag):
        self._open = None

    def handle_data(self, data):
        self.inside.setdefault(self._open, []).append(data)
        self.text += data * (self._open != "style")
