"""Decides which stored post a row of a file is. Ids in a file may be unique only to that file."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from attrs import evolve

from scout_core import Arrival, Post, printable, sha256

from ._database import Database
from ._hashes import fingerprint, name_key
from ._posts import POST_COLUMNS, post_from
from ._tables import PostRevisions, Posts


def identified(db: Database, arrivals: Sequence[Arrival]) -> list[Arrival]:
    """The arrivals, each under the id that it was stored with before or is to have now."""
    posts = iter(with_stored_ids(db, [each.post for each in arrivals if not each.live]))
    pairs = ((each, each.post if each.live else next(posts)) for each in arrivals)
    return [each if post is each.post else evolve(each, post=post) for each, post in pairs]


def with_stored_ids(db: Database, posts: Sequence[Post]) -> list[Post]:
    """A reply follows its parent to a new id. Of several rows with that id, it takes the last
    one above it, or else the first."""
    names = {(p.platform, id) for p in posts for id in (p.id, *(id for id, _ in p.formerly))}
    stored = _Stored(db, {fingerprint(*name) for name in names})
    pairs = [(post, stored.identify(post)) for post in posts]
    new_ids = {(old.platform, old.id): new.id for old, new in reversed(pairs)}
    found = []
    for old, new in pairs:
        parent_id = new_ids.get((old.platform, old.parent_id), old.parent_id)
        found.append(new if parent_id == old.parent_id else evolve(new, parent_id=parent_id))
        new_ids[old.platform, old.id] = new.id
    return found


class _Stored:
    def __init__(self, db: Database, prints: Collection[str]) -> None:
        self._db = db
        query = Posts.select(Posts.fingerprint, PostRevisions.text_sha256).join(
            PostRevisions, on=PostRevisions.post_key == Posts.id
        )
        self._hashes: dict[str, set[str]] = defaultdict(set)
        """These outlive erasure, so an erased post is known too."""
        for key, digest in db.rows_in(query, Posts.fingerprint, prints):
            self._hashes[key].add(digest)
        self._arrived: dict[str, Post] = {}

    def identify(self, post: Post) -> Post:
        key = fingerprint(post.platform, post.id)
        for id, text in ((post.id, post.text), *post.formerly):
            if (had := self._hashes.get(fingerprint(post.platform, id))) and sha256(text) in had:
                is_same = (id, text) == (post.id, post.text)
                return post if is_same else evolve(post, id=id, text=text)
        revisions = self._revisions(key) if key in self._hashes else []
        for revision in revisions:
            if printable(revision.text) == post.text:  # This is how `export` writes it as CSV.
                return evolve(post, text=revision.text)
        holder = revisions[0] if revisions else self._arrived.setdefault(key, post)
        if holder.text == post.text or not (mark := _what_differs(post, holder)):
            return post
        post = evolve(post, id=f"{post.id}~{sha256(mark)[:8]}")
        # A placeholder is made anew from the id, so that the two posts do not share an author.
        return post if _names(post) else evolve(post, author="", author_id="")

    def _revisions(self, key: str) -> list[Post]:
        query = Posts.select(*POST_COLUMNS).join(
            PostRevisions, on=PostRevisions.post_key == Posts.id
        )
        rows = self._db.rows(query.where((Posts.fingerprint == key) & ~Posts.erased))
        return [post_from(row) for row in rows]


def _what_differs(post: Post, other: Post) -> str:
    """What shows that two posts with one id are not one post that was edited, or else nothing."""
    if _names(post) and _names(other):
        return name_key(post.author_id) if _names(post).isdisjoint(_names(other)) else ""
    pairs = ((post.url, other.url), (post.created_at, other.created_at))
    return next((str(own) for own, theirs in pairs if own and theirs and own != theirs), "")


def _names(post: Post) -> set[str]:
    names = (post.author, post.author_id)
    return {name_key(name) for name in names if not name.startswith("anonymous-")}
