"""Finds, in each thread, what the team has answered and who has replied to the team."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from scout_core import Dossier, Post

from ._database import Database
from ._hashes import fingerprint
from ._tables import Answers, Candidates, Labels, Posts
from ._threads import is_by, members, team_keys, threads_with

_MARK = {"name": "reply_to", "value": "team", "given": "team"}
_COLUMNS = (
    Posts.author_key, Posts.author_name_key, Posts.parent_author_key,
    Candidates.id, Candidates.relevant, Candidates.score,
)  # fmt: skip


def mark(db: Database, dossier: Dossier, posts: Sequence[Post], relevant: bool) -> set[int]:
    team = team_keys(dossier)
    # A source may know more of a post's parent now than it did when the post was stored.
    parents = {
        fingerprint(post.platform, post.id): fingerprint(post.platform, post.parent_id)
        for post in posts
        if post.parent_id
    }
    answered: set[str] = set()
    follow_ups: dict[int, Any] = {}
    for rows in members(db, threads_with(db, posts), dossier.project, *_COLUMNS):
        is_flat = not any(row.parent_fingerprint for row in rows)
        asked, replies = _by_order(rows, team) if is_flat else _by_parents(rows, team, parents)
        answered |= asked
        if relevant or any(row.relevant for row in rows):
            follow_ups |= {row.id: row for row in replies if row.id}
    _add_answers(db, dossier.project, answered)

    fresh = [follow_ups[id] for id in sorted(follow_ups.keys() - marked(db, follow_ups))]
    places = [{"candidate_id": r.id, "relevant": r.relevant, "score": r.score} for r in fresh]
    db.insert_many(Labels, [_MARK | place for place in places])
    dropped = [row.id for row in fresh if not row.relevant]
    db.execute_in(Candidates.update(waiting=True, attempts=0), Candidates.id, dropped)
    return {row.id for row in fresh}


def marked(db: Database, candidate_ids: Collection[int]) -> set[int]:
    query = Labels.select(Labels.candidate_id).where(Labels.name == _MARK["name"])
    return {row.candidate_id for row in db.rows_in(query, Labels.candidate_id, candidate_ids)}


def _by_parents(
    rows: Sequence[Any], team: set[str], parents: Mapping[str, str]
) -> tuple[set[str], list[Any]]:
    """The fingerprints of the posts that the team has answered, and the replies to the team.

    People write several posts in a row, and reply to their own. So an answer covers all that its
    addressee has written so far, and what they later add to their own posts is a reply to it.
    """
    authors = {row.fingerprint: row.author_key for row in rows}
    answers = {row.fingerprint for row in rows if is_by(row, team)}
    answered: set[str] = set()
    addressees: set[str] = set()
    unanswered: dict[str, list[str]] = defaultdict(list)
    replies = []
    for row in rows:
        parent = row.parent_fingerprint or parents.get(row.fingerprint)
        parent_author = authors.get(parent, row.parent_author_key)
        if row.fingerprint not in answers:
            unanswered[row.author_key].append(row.fingerprint)
            continues = parent_author == row.author_key and parent_author in addressees
            to_team = parent in answers or parents.get(row.fingerprint) in answers
            if continues or to_team or row.parent_author_key in team:
                replies.append(row)
        elif parent:
            addressees.add(parent_author)
            answered.update([parent], unanswered.pop(parent_author, ()))
    return answered, replies


def _by_order(rows: Sequence[Any], team: set[str]) -> tuple[set[str], list[Any]]:
    """Where no post names a parent, each of the team's answers all that came before it."""
    if not (places := [place for place, row in enumerate(rows) if is_by(row, team)]):
        return set(), []
    asked = {row.fingerprint for row in rows[: places[-1]] if not is_by(row, team)}
    return asked, [row for row in rows[places[0] :] if not is_by(row, team)]


def _add_answers(db: Database, project: str, prints: set[str]) -> None:
    query = Answers.select(Answers.fingerprint).where(Answers.project == project)
    known = {row.fingerprint for row in db.rows_in(query, Answers.fingerprint, prints)}
    db.insert_many(Answers, [{"fingerprint": key, "project": project} for key in prints - known])
