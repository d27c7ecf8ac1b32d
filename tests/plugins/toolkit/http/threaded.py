"""What every source that follows threads must do.

Its test server also has `reply(number, text, at, to=number, author=name)`, and for the
`DeletingSuite`, `delete(number)`.
"""

from datetime import timedelta

from scout_core import Fetch, Thread, kinds
from tests.plugins.toolkit.http.polled import ago, stored


class Follower:
    """Polls a workspace's one source by itself, so that a test can say which threads to follow."""

    def __init__(self, scout):
        self._scout, self._cursor = scout, None
        self.deleted, self.skipped = [], []

    def poll(self, *threads):
        self._scout.clock.advance(seconds=1)
        workspace = self._scout.open()
        [settings] = workspace.config.sources
        request = Fetch(
            dossiers=list(workspace.dossiers().values()),
            since=workspace.now() - timedelta(days=7),
            cursor=self._cursor,
            may_match=(lambda text: "acme" in text) if settings.prefilter else None,
            threads=lambda: threads,
        )
        posts = []
        for batch in workspace.build(kinds.SOURCE, settings.plugin, settings).fetch(request):
            posts += batch.posts
            self.deleted += [deletion.post_id for deletion in batch.deletions]
            self.skipped += batch.skipped
            self._cursor = batch.cursor or self._cursor
        return posts


def thread_of(*posts, team=()):
    return Thread(
        platform=posts[0].platform,
        id=posts[0].thread_id,
        active_at=(team or posts)[-1].created_at,
        team_post_ids=tuple(post.id for post in team),
        post_ids=tuple(post.id for post in posts),
    )


class ThreadSuite:
    team_member = "maker"

    def asked(self, scout, service):
        """A follower that has found a question, and the question's thread."""
        scout.dossier(team=[self.team_member])
        service.publish(1, "Is acme down?", ago(scout, minutes=5))
        follower = Follower(scout)
        [follower.question] = set(follower.poll())
        return follower, thread_of(follower.question)

    def conversed(self, scout, service):
        """The follower, and the question, the team's answer and a follow-up as it found them."""
        follower, watched = self.asked(scout, service)
        follower.poll(watched)
        service.reply(2, "Upgrade", scout.clock.now, to=1, author="maker")
        answer = next(post for post in follower.poll(watched) if post.text == "Upgrade")
        question = follower.question
        service.reply(3, "No luck", scout.clock.now, to=2)
        # The first to arrive is the one that is stored.
        later = {
            post.text: post for post in follower.poll(thread_of(question, team=[answer]))[::-1]
        }
        return follower, question, answer, later["No luck"]

    def test_a_question_the_teams_answer_and_a_follow_up(self, scout, service):
        _, question, answer, follow_up = self.conversed(scout, service)
        assert question.thread_id == answer.thread_id == follow_up.thread_id != ""
        assert scout.open().dossiers()["acme"].is_from_team(answer)
        assert answer.parent_id == question.id
        parent = (follow_up.parent_id, follow_up.parent_author_id, follow_up.parent_text)
        assert parent == (answer.id, answer.author_id, "Upgrade")

    def test_a_follow_up_leads_the_list_and_is_stored_once(self, scout, service):
        scout.dossier(team=[self.team_member])
        service.publish(1, "Is acme down?", ago(scout, minutes=5))
        scout.scan()
        for number, text, author in [(2, "Upgrade", "maker"), (3, "No luck", "ada")]:
            scout.clock.advance(minutes=10)
            service.reply(number, text, ago(scout, minutes=1), to=number - 1, author=author)
            scout.scan()
        service.publish(4, "acme is fine", scout.clock.now)
        for _ in range(2):
            scout.clock.advance(minutes=10)
            scout.scan()
        [first] = scout.rows("list", "--view", "reply")
        conversation = [row["text"] for row in scout.rows("thread", first["id"])]
        assert first["text"] == "No luck"
        assert conversation == ["Is acme down?", "Upgrade", "No luck"]
        assert sorted(stored(scout)) == sorted([*conversation, "acme is fine"])
        assert "Is acme down?" not in [row["text"] for row in scout.rows("list", "--view", "open")]

    def test_one_bad_reply_does_not_lose_its_thread(self, scout, service):
        follower, watched = self.asked(scout, service)
        for number in (2, 3):
            service.reply(number, f"Reply {number}", scout.clock.now, to=1, author="bob")
        service.spoil(2)
        assert "Reply 3" in [post.text for post in follower.poll(watched)]
        assert follower.skipped


class DeletingSuite(ThreadSuite):
    def test_what_is_deleted_in_a_thread_is_erased_and_nothing_else(self, scout, service):
        follower, question, answer, follow_up = self.conversed(scout, service)
        thread = thread_of(question, follow_up, team=[answer])
        service.spoil(2)
        follower.poll(thread)
        assert follower.deleted == []
        service.delete(3)
        follower.poll(thread)
        assert follower.deleted == [follow_up.id]
        service.delete(1)
        follower.poll(thread_of(question, team=[answer]))
        assert question.id in follower.deleted
