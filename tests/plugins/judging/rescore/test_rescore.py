from datetime import timedelta

import pytest

from scout_core import ConfigError
from scout_rescore.api import rescore
from scout_rescore.internal import latest_rescore


@pytest.fixture
def edited(scout):
    """A workspace with no learning, whose dossier has been edited since its posts were judged."""
    scout.without += ["scout-learning"]
    scout.dossier()
    scout.scan("acme is hiring", "acme is fast", "widgets are slow", "lunch")
    scout.dossier(keywords=["acme", "widgets"], exclude=["hiring"])
    return scout


def texts(workspace, ids):
    return [each.post.text for each in workspace.store.evaluations(ids)]


def test_it_returns_what_moved_and_prints_nothing(edited, capfd):
    workspace = edited.open()
    result = rescore(workspace)
    assert texts(workspace, result.now_relevant) == ["widgets are slow"]
    assert texts(workspace, result.no_longer_relevant) == ["acme is hiring"]
    assert sorted(result.changed) == sorted([*result.now_relevant, *result.no_longer_relevant])
    assert capfd.readouterr() == ("", "")
    assert not rescore(workspace).changed


def test_the_command_prints_the_counts(edited):
    assert edited.rows("rescore") == [
        {
            "rescored": 4, "now_relevant": 1, "no_longer_relevant": 1, "changed": 2,
            "failed": 0, "postponed": 0, "model_calls": 0,
        }
    ]  # fmt: skip
    assert {row["text"] for row in edited.rows("list")} == {"acme is fast", "widgets are slow"}


def test_old_posts_are_left_unless_asked_for(edited):
    edited.clock.advance(days=31)
    workspace = edited.open()
    assert rescore(workspace).counts["rescored"] == 0
    assert len(rescore(workspace, since=workspace.now() - timedelta(days=32)).changed) == 2


def test_only_the_named_project_is_judged(edited):
    edited.dossier("other")
    workspace = edited.open()
    assert not rescore(workspace, project="other").changed
    with pytest.raises(ConfigError, match="no project is named 'nobody'"):
        rescore(workspace, project="nobody")


def test_a_later_scan_is_not_taken_for_a_rescore(edited):
    workspace = edited.open()
    assert latest_rescore(workspace) is None
    [evaluation, _] = workspace.store.evaluations(rescore(workspace).changed)
    edited.scan("acme again")
    assert latest_rescore(workspace) == evaluation.scan_id
