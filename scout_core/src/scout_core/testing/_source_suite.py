"""What every source must do."""

from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from typing import Any, Protocol

import pytest

from .. import MAX_POST_CHARACTERS, prepare_scan
from ._sandbox import Sandbox


class Service(Protocol):
    """Your stand-in for one instance of the service that the source reads.

    It may also have `spoil(number)`, which makes a post malformed, as by dropping a field.
    """

    @property
    def settings(self) -> Mapping[str, Any]:
        """The entry of `sources` that reads it."""

    def publish(self, number: int, text: str, at: datetime) -> None:
        """Add a post, whose native id depends on `number` alone. Numbers and times only grow."""

    def edit(self, number: int, text: str) -> None:
        """Change a post's text, keeping its native id."""


class SourceSuite:
    """Give your subclass a `new_service` fixture: a function that starts an empty `Service`."""

    ids_are_global = False
    """Whether a native id names the same post on every instance, as on a single network."""
    rereads_posts = True
    """Whether an edit reaches a source that has already passed the post."""

    @pytest.fixture
    def new_service(self) -> Callable[[], Service]:
        raise NotImplementedError

    @pytest.fixture
    def service(self, scout: Sandbox, new_service: Callable[[], Service]) -> Service:
        service = new_service()
        scout.clock.now = datetime.now(UTC).replace(microsecond=0)
        scout.dossier("acme")
        scout.configure(sources=[dict(service.settings)])
        return service

    def test_it_resumes_and_stores_each_post_once(self, scout: Sandbox, service: Service) -> None:
        texts = [f"acme post {number}" for number in range(1, 6)]
        for number, text in enumerate(texts[:3], 1):
            _publish(scout, service, number, text)
        assert scout.scan()["new"] == 3
        assert scout.scan()["new"] == 0
        for number, text in enumerate(texts[3:], 4):
            _publish(scout, service, number, text)
        assert scout.scan()["new"] == 2
        assert _texts(scout) == texts

    def test_an_empty_service_is_no_fault(self, scout: Sandbox, service: Service) -> None:
        assert scout.scan()["new"] == 0
        _publish(scout, service, 1, "acme at last")
        assert scout.scan()["new"] == 1

    def test_text_arrives_as_it_was_written(self, scout: Sandbox, service: Service) -> None:
        text = 'acme: 1 < 2 & "Café" isn\'t 数据库 \N{CRAB} &amp; <b>'
        _publish(scout, service, 1, text)
        scout.scan()
        assert _texts(scout) == [text]

    def test_an_edited_post_is_a_revision(self, scout: Sandbox, service: Service) -> None:
        _publish(scout, service, 1, "acme before")
        scout.scan()
        service.edit(1, "acme after")
        if not self.rereads_posts:
            scout.configure(sources=[{**service.settings, "name": "afresh"}])
        assert scout.scan()["new"] == 1
        [row] = scout.rows("list", "--all")
        assert (row["text"], row["edited"]) == ("acme after", True)

    def test_a_bad_item_costs_no_other_post(self, scout: Sandbox, service: Service) -> None:
        good = {number: f"acme post {number}" for number in (1, 3, 5)}
        bad = {2: "acme " + "x" * MAX_POST_CHARACTERS, 4: "acme spoilt"}
        for number, text in sorted((good | bad).items()):
            _publish(scout, service, number, text)
        if spoil := getattr(service, "spoil", None):
            spoil(4)
        scan = prepare_scan(scout.open(), [])
        scan.run()
        advice = "report a bad item in `Batch.skipped`, and keep the rest of its page"
        assert not scan.source_errors, f"the source failed; {advice}"
        assert set(good.values()) <= set(_texts(scout)), f"good posts were lost; {advice}"
        _publish(scout, service, 6, "acme afterwards")
        prepare_scan(scout.open(), []).run()
        assert "acme afterwards" in _texts(scout), "the source never got past the bad item"

    def test_two_instances_whose_ids_overlap(
        self, scout: Sandbox, service: Service, new_service: Callable[[], Service]
    ) -> None:
        other = new_service()
        both = [{**service.settings, "name": "one"}, {**other.settings, "name": "other"}]
        scout.configure(sources=both)
        twin = "acme one" if self.ids_are_global else "acme twin"
        _publish(scout, service, 1, "acme one")
        other.publish(1, twin, scout.clock.now)
        _publish(scout, service, 3, "acme three")
        scout.scan()
        # This is behind the first instance's cursor, so it is found only if each keeps its own.
        _publish(scout, other, 2, "acme two")
        scout.scan()
        assert _texts(scout) == sorted({"acme one", twin, "acme three", "acme two"})


def _publish(scout: Sandbox, service: Service, number: int, text: str) -> None:
    scout.clock.advance(seconds=1)
    service.publish(number, text, scout.clock.now)
    scout.clock.advance(seconds=1)


def _texts(scout: Sandbox) -> list[str]:
    return sorted(row["text"] for row in scout.rows("list", "--all"))
