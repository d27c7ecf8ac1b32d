import pytest

from tests.loopback import Response, no_waiting  # noqa: F401
from tests.plugins.sources.source_discourse.server import Discourse
from tests.plugins.toolkit.http.polled import PagedSuite, ago, stored
from tests.plugins.toolkit.http.threaded import DeletingSuite


class TestDiscourse(PagedSuite, DeletingSuite):
    server = Discourse
    many = 120
    refusals = dict.fromkeys([401, 403], "only public forums")

    def test_replies_have_their_parents_and_notices_are_passed_over(self, scout, service):
        at = ago(scout, hours=1)
        service.publish(1, "Which?", at)
        for number in range(2, 50):
            service.reply(number, f"Filler {number}", at, to=1, author="bob")
        service.reply(50, "acme for all", at, to=1)
        service.reply(51, "acme for you", at, to=45, named=True)
        service.reply(52, "acme is closed", at, to=1, post_type=3)
        service.reply(53, "acme welcomes you", at, to=1, author="system")
        service.reply(54, "acme spam", at, to=1, hidden=True)
        scout.scan()
        posts = stored(scout)
        parents = {text: post.parent_text for text, post in posts.items()}
        assert parents == {"acme for all": "Which?", "acme for you": "Filler 45"}
        assert posts["acme for all"].url == f"{service.url}/t/slug/1/50"

    def test_a_post_that_its_author_deletes_is_erased(self, scout, service):
        service.publish(1, "acme oops", ago(scout, minutes=1))
        assert scout.scan()["new"] == 1
        service.posts[1] |= {"user_deleted": True, "cooked": "<p>(post deleted by author)</p>"}
        scout.scan()
        assert stored(scout) == {}

    def test_a_proxys_404_erases_nothing(self, scout, service):
        follower, question = self.asked(scout, service)
        respond = service.respond
        service.respond = lambda r: respond(r) if service.is_page(r) else Response("<h1>404", 404)
        follower.poll(question)
        assert follower.deleted == []

    def test_an_older_forum_is_read_past_ranges_of_private_posts(self, scout, service):
        service.pages_by_range = True
        for number in (1, 2, 160, 209, 210):
            service.publish(number, f"acme {number}", ago(scout, minutes=300 - number))
        assert scout.scan()["new"] == 5


@pytest.mark.parametrize(
    ("url", "root"),
    [
        ("https://t.example/", "https://t.example"),
        ("https://t.example/t/slug/12/3?u=ada", "https://t.example"),
        ("https://example.org/forum/latest", "https://example.org/forum"),
        ("https://example.org/forum/c/help/7", "https://example.org/forum"),
    ],
)
def test_any_page_of_a_forum_will_do(scout, url, root):
    scout.configure(sources=[{"plugin": "discourse", "url": url}])
    assert scout.open().config.sources[0].root == root
