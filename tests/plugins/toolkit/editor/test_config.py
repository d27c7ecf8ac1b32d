import pytest

from scout_core import ConfigError, Workspace
from scout_editor.api import EditConflict, config_revision, edit_config

FEED = {"plugin": "rss", "url": "https://example.org/feed?a=1", "interval_seconds": 60.0}


def add_feed(settings):
    settings.setdefault("sources", []).append(FEED)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# Only a comment.",
        "---\n...\n",
        "--- {}  # Empty.\n",
        "null\n",
        "Sources:  # None yet.\n",
        "sources: hackernews\n",
        "sources:\n  Plugin: hackernews  # One.\nrelevance: keywords\n",
        "sources: [plugin: hackernews]\n",
        '{"sources": [{"plugin": "hackernews"}]}',
    ],
)
def test_a_source_is_added_to_any_layout(tmp_path, text):
    (path := tmp_path / "scout.yaml").write_text(text)
    before = Workspace(tmp_path).config
    edit_config(Workspace(tmp_path), add_feed)
    *others, feed = Workspace(tmp_path).config.sources
    assert (tuple(others), feed.url, feed.interval_seconds) == (before.sources, FEED["url"], 60)
    assert path.read_text().count("#") == text.count("#")


def test_settings_come_in_their_usual_form_and_keep_their_spelling(tmp_path):
    (path := tmp_path / "scout.yaml").write_text("Retention days: 9\nsources: [hackernews]\n")

    def change(settings):
        assert settings == {"retention_days": "9", "sources": [{"plugin": "hackernews"}]}
        settings["retention_days"] = 30

    edit_config(Workspace(tmp_path), change)
    assert path.read_text() == "Retention days: 30\nsources: [hackernews]\n"


def test_a_wrong_setting_and_a_stale_revision_are_refused(tmp_path):
    (tmp_path / "dossiers").mkdir()
    workspace, path = Workspace(tmp_path), tmp_path / "scout.yaml"
    with pytest.raises(ConfigError, match=f"{path}: sorces: unknown key"):
        edit_config(workspace, lambda settings: settings.update(sorces=["rss"]))
    assert not path.exists()
    seen = config_revision(workspace)
    edit_config(workspace, add_feed, revision=seen)
    with pytest.raises(EditConflict):
        edit_config(workspace, dict.clear, revision=seen)
    edit_config(workspace, dict.clear, revision=config_revision(workspace))
    assert not path.read_text().strip()
