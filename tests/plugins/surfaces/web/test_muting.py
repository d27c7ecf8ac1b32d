import shutil
from pathlib import Path

import pytest

import scout_demo
from scout_core import Post, Workspace
from scout_web._muting import set_muted


@pytest.mark.parametrize("author", ["ada", "1300000000000000001", 'a: "b" #c]\n- d', "é\u202e\x85"])
def test_any_author_can_be_muted_in_the_demo_and_leaves_no_trace(tmp_path, author):
    workspace = Workspace(tmp_path / "demo")
    shutil.copytree(Path(scout_demo.__file__).parent / "sample", workspace.root)
    post = Post(text="x", author=f"{author} by name", author_id=author)
    files = workspace.dossier_files()
    assert files
    for path, before in files.items():
        content = path.read_bytes()
        set_muted(workspace, before.project, post, muted=True)
        assert workspace.dossier(before.project).mute == (*before.mute, post.author_id)
        set_muted(workspace, before.project, post, muted=False)
        assert path.read_bytes() == content


def test_a_muted_author_leaves_the_inbox_and_later_scans(scout, site, ids):
    assert site.act(ids["first"], "mute")["muted"]
    assert site.listed() == ["second", "undrafted"]
    assert scout.scan({"text": "acme again", "author": "by-first"})["relevant"] == 0
    site.act(ids["first"], "mute", muted=False)
    assert site.listed() == ["first", "second", "undrafted"]
