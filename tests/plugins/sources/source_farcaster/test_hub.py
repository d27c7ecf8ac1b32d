import json

import pytest

from tests.loopback import Response, no_waiting  # noqa: F401
from tests.plugins.sources.source_farcaster.servers import Hub, hash_of
from tests.plugins.toolkit.http.polled import SweptSuite, ago, answered, stored
from tests.plugins.toolkit.http.threaded import ThreadSuite


class TestHub(SweptSuite, ThreadSuite):
    server = Hub
    ids_are_global = True
    many = 550  # One shard ends on the second page and the other on the fifth: never together.
    refusals = dict.fromkeys([401, 403], "wants a credential")

    def test_a_page_token_that_never_empties(self, scout, service):
        texts = self.publish_many(scout, service)
        scout.scan()
        assert stored(scout).keys() == texts
        assert sum(map(service.is_page, service.requests)) == 6
        service.requests.clear()
        assert scout.scan()["read"] == 0

    def test_paging_ends_with_the_last_shard(self, scout, service):
        service.publish(1, "acme", ago(scout, hours=1))
        scout.scan()
        assert sum(map(service.is_page, service.requests)) == 1

    def test_mentions_are_put_back_at_their_byte_positions(self, scout, service):
        mentions = {"mentions": [3, 4, 99], "mentionsPositions": [5, 10, 900]}
        service.publish(1, "\N{CRAB}  and : acme? ", ago(scout, hours=1), **mentions)
        scout.scan()
        post = stored(scout)["\N{CRAB} @bob and @maker: acme? @99"]
        assert (post.author, post.url) == ("ada", f"https://farcaster.xyz/ada/{hash_of(1)}")
        assert post.created_at == ago(scout, hours=1)

    def test_the_teams_reply_is_found_with_its_parent(self, scout, service):
        scout.dossier(team=["maker", "nobody"])
        service.publish(1, "acme?", ago(scout, hours=2))
        service.publish(2, "Yes", ago(scout, hours=1), author="maker", parent=1)
        service.publish(3, "Lunch", ago(scout, hours=1), author="maker", parentUrl=None)
        assert scout.scan()["new"] == 2
        reply = stored(scout)["Yes"]
        assert (reply.parent_text, reply.parent_author_id) == ("acme?", "2")
        assert answered(scout) == ["acme?"]

    def test_a_channel_may_be_any_parent_url(self, scout, service):
        url = "chain://eip155:1/erc721:0x7dd4"
        scout.configure(sources=[{**service.settings, "channels": [url]}])
        service.publish(1, "acme", ago(scout, hours=1), parentUrl=url)
        assert scout.scan()["new"] == 1

    def test_an_older_channel_is_known_or_else_warned_of(self, scout, service):
        url = "chain://eip155:1/erc721:0x7dd4e31f1530ac682c8ea4d8016e95773e08d8b0"
        scout.configure(sources=[{**service.settings, "channels": ["dev", "obscure"]}])
        service.publish(1, "acme", ago(scout, hours=1), parentUrl=url)
        said = scout.run("scan").stderr
        assert list(stored(scout)) == ["acme"]
        assert "channelId=obscure" in said
        assert "channelId=dev" not in said

    @pytest.mark.data
    def test_the_documented_cast(self, scout, service, data):
        cast = json.loads((data / "farcaster/hub-castById.json").read_bytes())
        scout.configure(sources=[{**service.settings, "look_back_days": 9000}])
        service.script.append(Response({"messages": [cast], "nextPageToken": ""}))
        scout.scan()
        post = stored(scout)["Cast Text"]
        assert (post.created_at.year, post.parent_author_id) == (2022, "2767976")
        assert "/~/conversations/" in post.url
