import codecs

import pytest
from attrs import frozen

from scout_core import Component, SourceSettings, kinds
from scout_core.testing import FakeSource, Plugin


@frozen(kw_only=True)
class ChatSettings(SourceSettings):
    rooms: tuple[str, ...]
    page_size: int = 50
    token_env: str = "CHAT_TOKEN"


@pytest.fixture(autouse=True)
def sources(scout):
    chat = Component(kinds.SOURCE, "chat", "1", lambda *_: None, settings=ChatSettings)
    scout.plugins += [Plugin(chat), FakeSource(name="old"), FakeSource(name="new")]


NEW = "- plugin: new\n"
LAYOUTS = {
    "empty": ("", f"sources:\n  {NEW}"),
    "comments": ("# Café", f"# Café\nsources:\n  {NEW}"),
    "end marker": ("drafter: facts\n...\n", f"drafter: facts\nsources:\n  {NEW}...\n"),
    "no value": ("Sources: # none\ncritic: x\n", f"sources: # none\n  {NEW}critic: x\n"),
    "brackets": ("sources: [old, # é\n ]\n", "sources: [old, {plugin: new}, # é\n ]\n"),
    "one name": ("sources: old\n", f"sources:\n  - old\n  {NEW}"),
    "flush list": ("sources:\n- old\n", f"sources:\n- old\n{NEW}"),
    "block list": (
        "sources:\n    - plugin: old # 🦀\n      name: a-b\n\n# Judging\ncritic: x\n",
        f"sources:\n    - plugin: old # 🦀\n      name: a-b\n    {NEW}\n# Judging\ncritic: x\n",
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_rest_of_the_file_stays_as_it_was(scout, layout):
    before, after = LAYOUTS[layout]
    path = scout.write("scout.yaml", before)
    scout.run("source", "add", "new")
    assert path.read_text() == after


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_so_do_its_encoding_line_ends_and_permissions(scout, encoding):
    before, after = (
        (codecs.BOM_UTF8.decode() + text).replace("\n", "\r\n").encode(encoding)
        for text in LAYOUTS["block list"]
    )
    path = scout.write("scout.yaml", before)
    path.chmod(0o640)
    scout.run("source", "add", "new")
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (after, 0o640)


@pytest.mark.parametrize(
    "settings",
    [
        ["--rooms", "007", "--rooms", "#b: c", "--page-size", "9", "--prefilter"],
        ["rooms=007, #b: c", "page-size=9", "prefilter=yes"],
        ["rooms=[007,#b: c]", "Page_Size=9", "--prefilter"],
    ],
)
def test_settings_come_as_options_or_as_pairs(scout, settings):
    scout.run("source", "add", "chat", *settings)
    assert scout.open().config.sources == (
        ChatSettings(
            plugin="chat", name="chat", rooms=("007", "#b: c"), page_size=9, prefilter=True
        ),
    )


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["chat"], 2, "rooms: required"),
        (["chat", "rooms=a", "pagesize=1"], 2, "the nearest is 'page_size'"),
        (["chat", "rooms=a", "--page-size", "many"], 2, "page_size: expected a whole number"),
        (["chat", "rooms=a", "--projects", "absent"], 2, "no dossier for 'absent'"),
        (["new", "127.0.0.1/feed?a=b"], 2, "KEY=VALUE"),
        (["hackernews", "url=127.0.0.1:9"], 2, "url must start with https://"),
        (["reddit"], 2, "no source named 'reddit'"),
        (["old"], 1, "already has the source old"),
        (["new", "--name", "old"], 1, "already has the source old"),
    ],
)
def test_a_bad_source_is_refused_before_anything_is_written(scout, arguments, status, message):
    path = scout.write("scout.yaml", "sources: [old]\n")
    assert message in scout.run("source", "add", *arguments, status=status).stderr
    assert path.read_text() == "sources: [old]\n"
    assert list(scout.root.iterdir()) == [path]


def test_every_source_has_help_and_hacker_news_needs_no_setting(scout):
    for name in scout.open().registry.names(kinds.SOURCE):
        assert "--look-back-days" in scout.run("source", "add", name, "--help").stdout
    scout.run("source", "add", "hackernews")
    assert [row["condition"] for row in scout.rows("source", "list")] == ["new"]


def test_an_address_by_itself_is_the_url(scout):
    scout.run("source", "add", "new", url := "http://127.0.0.1/feed?tag=a&sort=new")
    assert scout.open().config.sources[0].url == url


def test_a_further_source_of_one_plugin_leaves_the_first_its_name(scout):
    for room in "abc":
        scout.run("source", "add", "chat", "--rooms", room)
    named = {source.name: source.rooms for source in scout.open().config.sources}
    assert named == {"chat": ("a",), "chat-2": ("b",), "chat-3": ("c",)}


@pytest.mark.parametrize("secret", ["zq.secret", "zq_live_Abc123", "abcdef0123"])
def test_a_secret_is_asked_for_by_name_and_never_written(scout, monkeypatch, secret):
    path = scout.write("scout.yaml", "")
    refused = scout.run("source", "add", "chat", "rooms=a", f"token_env={secret}", status=2)
    assert "token_env is the name of an environment variable" in refused.stderr
    assert secret not in refused.stderr + path.read_text()
    assert "CHAT_TOKEN, which is not set" in scout.run("source", "add", "chat", "rooms=a").stdout
    monkeypatch.setenv("CHAT_TOKEN", "zq.secret")
    assert "CHAT_TOKEN" not in scout.run("source", "add", "chat", "rooms=b").stdout
    monkeypatch.setenv("chat_token", secret)
    scout.run("source", "add", "chat", "rooms=c", "token_env=chat_token")
