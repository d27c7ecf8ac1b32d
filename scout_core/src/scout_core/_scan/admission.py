"""Decides, for each project, which of a batch's posts are stored and judged."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from .._protocols import Matcher
from .._records.dossier import Dossier, Hits
from .._records.posts import Post
from .._records.verdicts import Case
from .._store import ThreadStore
from .._workspace import Workspace
from .early_replies import links_down, links_up

_NO_HITS = Hits()


class Admission:
    """With the prefilter on, a post needs a keyword. With it off, only a rival's ordinary mention
    is left out. Either way, a conversation with the team is kept."""

    def __init__(
        self,
        workspace: Workspace,
        matcher: Matcher,
        dossiers: Sequence[Dossier],
        posts: Sequence[Post],
        *,
        prefilter: bool,
    ) -> None:
        self._workspace, self.posts, self._prefilter = workspace, posts, prefilter
        self.projects: list[list[str]] = [[] for _ in posts]
        """For each post, those that want it."""
        self.naming_rivals: list[Case] = []
        selective = prefilter or any(dossier.rivals for dossier in dossiers)
        hits = [matcher.match(post) if selective else {} for post in posts]
        for dossier in dossiers:
            own = [each.get(dossier.project, _NO_HITS) for each in hits]
            for place in self._admitted(dossier, own):
                self.projects[place].append(dossier.project)

    @property
    def dropped(self) -> list[Post]:
        return [post for post, wanted in zip(self.posts, self.projects, strict=True) if not wanted]

    def _admitted(self, dossier: Dossier, hits: Sequence[Hits]) -> set[int]:
        admitted = set()
        for place, (post, found) in enumerate(zip(self.posts, hits, strict=True)):
            is_wanted = not self._prefilter
            if found.rivals:
                self.naming_rivals.append(case := Case(post, dossier, found))
                if judgment := self._workspace.hooks.scout_judge_rival_post(case=case):
                    is_wanted = judgment.relevant
            if is_wanted or found.matched:
                admitted.add(place)
        return admitted | self._conversing(dossier, admitted) if dossier.team else admitted

    def _conversing(self, dossier: Dossier, admitted: set[int]) -> set[int]:
        """The team's posts, replies to them, and what people add to their own posts, in the threads
        that the project has a post of."""
        posts, store = self.posts, self._workspace.store
        left = {
            place: post
            for place, post in enumerate(posts)
            if place not in admitted and (post.parent_id or post.thread_id)
        }
        if not (left and isinstance(store, ThreadStore)):
            return set()
        held = store.related_posts(dossier.project, list(left.values()))
        held += (posts[place] for place in admitted)
        by_id = {(post.platform, post.id): post for post in (*left.values(), *held)}
        places = {(post.platform, post.id): place for place, post in left.items()}
        askers = {post.author_id for post in held}
        kept: set[int] = set()
        for place in _in_threads_of(held, left):
            post = posts[place]
            parent = by_id.get((post.platform, post.parent_id))
            parent = parent or Post(text="", id=post.parent_id, author=post.parent_author_id)
            continues = post.author_id == parent.author_id and post.author_id in askers
            # A post that names no parent opens the thread, or may be answering anyone.
            if not post.parent_id or continues or any(map(dossier.is_from_team, (post, parent))):
                # Its ancestors are kept too, since they join it to its thread.
                above: int | None = place
                while above is not None and above not in kept:
                    kept.add(above)
                    above = places.get((post.platform, posts[above].parent_id))
        return kept


def _in_threads_of(held: Sequence[Post], posts: Mapping[int, Post]) -> set[int]:
    """The places of the posts that name a thread of `held`, or descend from a post of it."""
    below = defaultdict(list)
    for place, post in posts.items():
        for link in links_up(post):
            below[link].append(place)
    found, queue = set(), list(held)
    while queue:
        for link in links_down(queue.pop()):
            for place in below.pop(link, ()):
                found.add(place)
                queue.append(posts[place])
    return found
