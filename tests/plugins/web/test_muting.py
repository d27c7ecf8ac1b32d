import pytest

from scout_core import Post
from scout_web._muting import _read, set_muted

START = "# Ours.\nproject: acme\nkeywords: [acme]  # Just one.\n"
LAYOUTS = [
    START,
    START.rstrip(),
    START + "mute:\nteam: [pia]\n",
    START + "mute: []\n",
    START + "mute: null\n",
    START + "mute: bot\n",
    START + "mute: [bot, spam]  # Loud.\n",
    START + "mute:\n- bot\nteam: [pia]\n",
    START + "mute:\n    - bot  # Loud.\n\n# Us.\nteam: [pia]\n",
    (START + "mute:\n  - bot\n").replace("\n", "\r\n"),
    "\ufeff" + START,
    f"---\n{START}...\n",
    '{"project": "acme", "keywords": ["acme"]}',
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("text", LAYOUTS, ids=range(len(LAYOUTS)))
def test_it_changes_the_list_and_nothing_else(tmp_path, text, encoding):
    path = tmp_path / "acme.yaml"
    path.write_bytes(text.removeprefix("\ufeff" * (encoding == "utf-16")).encode(encoding))
    before = _read(path)
    for author in ["ada", "1300000000000000001", "no", 'a: "b" #c]\n- d', "é\u202e\x85"]:
        post = Post(text="x", author=f"{author} by name", author_id=author)
        set_muted(path, post, muted=True)
        assert _read(path).mute == (*before.mute, post.author_id)
        set_muted(path, post, muted=False)
        assert _read(path) == before
    edited = path.read_bytes().decode(encoding)
    assert (edited.count("#"), "\r" in edited) == (text.count("#"), "\r" in text)


def test_a_muted_author_leaves_the_inbox_and_later_scans(scout, site, ids):
    assert site.act(ids["first"], "mute")["muted"]
    assert site.listed() == ["second", "undrafted"]
    assert scout.scan({"text": "acme again", "author": "by-first"})["relevant"] == 0
    site.act(ids["first"], "mute", muted=False)
    assert site.listed() == ["first", "second", "undrafted"]
