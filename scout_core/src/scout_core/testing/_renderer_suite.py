"""What every renderer of digests must do."""

import pytest

from ._sandbox import Sandbox


class RendererSuite:
    """Set `name` on your subclass. It renders through `scout digest`, so needs that plugin."""

    name: str

    @pytest.fixture(autouse=True)
    def _project(self, scout: Sandbox) -> None:
        scout.dossier("acme")

    def _render(self, scout: Sandbox) -> str:
        output = scout.root / "rendered"
        scout.run("digest", "--format", self.name, "--output", output)
        return output.read_text(encoding="utf-8")

    def test_it_shows_the_relevant_posts_and_no_others(self, scout: Sandbox) -> None:
        scout.scan("acme aardvark", "acme buffalo", "unrelated cormorant")
        rendered = self._render(scout)
        assert "aardvark" in rendered
        assert "buffalo" in rendered
        assert "cormorant" not in rendered

    def test_an_empty_digest_says_something(self, scout: Sandbox) -> None:
        scout.scan("unrelated")
        assert self._render(scout).strip()

    def test_a_post_cannot_act_on_a_terminal(self, scout: Sandbox) -> None:
        scout.scan("acme \x1b[2J aardvark")
        rendered = self._render(scout)
        assert "aardvark" in rendered
        assert "\x1b" not in rendered

    def test_the_same_digest_renders_the_same(self, scout: Sandbox) -> None:
        scout.scan("acme aardvark", "acme buffalo")
        assert self._render(scout) == self._render(scout)
