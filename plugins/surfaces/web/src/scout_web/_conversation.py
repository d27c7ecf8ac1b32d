"""The other posts of a card's thread."""

from collections.abc import Sequence

from attrs import frozen

from scout_core import Evaluation
from scout_digest.api import DigestSettings, Entry, entry_of

from ._site import Site

_NEAREST = 3


@frozen
class Turn:
    entry: Entry
    post_id: str
    by_team: bool
    attribution: str


@frozen
class Conversation:
    """The thread's first post, and those nearest to the card's own."""

    before: Sequence[Turn]
    after: Sequence[Turn]
    size: int

    @property
    def is_whole(self) -> bool:
        return len(self.before) + 1 + len(self.after) == self.size

    def has(self, post_id: str) -> bool:
        return any(turn.post_id == post_id for turn in self.before)


def conversations(site: Site, evaluations: Sequence[Evaluation]) -> dict[int, Conversation]:
    threads, shown = site.store.threads_of(evaluations), {}
    for id, thread in threads.items():
        place = thread.index(id)
        before = thread[:place][:1] + thread[1:place][-_NEAREST:]
        shown[id] = before, thread[place + 1 :][:_NEAREST]
    wanted = {id for before, after in shown.values() for id in before + after}
    at_hand = [each for each in evaluations if each.id in wanted]
    others = site.store.evaluations(list(wanted - {each.id for each in at_hand}))
    found = turns(site, at_hand + others)

    def among(ids: list[int]) -> list[Turn]:
        return [found[id] for id in ids if id in found]

    return {
        id: Conversation(among(before), among(after), len(threads[id]))
        for id, (before, after) in shown.items()
    }


def turns(site: Site, evaluations: Sequence[Evaluation]) -> dict[int, Turn]:
    zone, dossiers = site.workspace.section(DigestSettings).zone, site.dossiers.by_project

    def turn(evaluation: Evaluation) -> Turn:
        post = evaluation.post
        dossier = dossiers.get(evaluation.project, evaluation.dossier)
        credit = site.workspace.platform(post.platform).attribution(post)
        return Turn(entry_of(evaluation, zone), post.id, dossier.is_from_team(post), credit)

    return {each.id: turn(each) for each in evaluations if not each.erased}
