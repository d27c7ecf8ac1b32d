import re

import pytest
import yaml

from tests.plugins.operations.web_setup.helpers import Form, feed, started, until
from tests.plugins.surfaces.web.helpers import Site, write_dossier

NEW = "/settings/sources?plugin="


def config(scout):
    return (scout.root / "scout.yaml").read_text()


def test_a_source_is_tested_added_mended_and_removed(scout, site):
    background = started(site.workspace)
    with feed(["Is acme any good?"]) as address:
        form = Form(site, NEW + "rss")
        assert "It answered, with 1 recent post" in form.send(200, "test", url=address)
        form.send(url=f"{address}-gone", name="forum")
        until(lambda: background.rounds)
        assert "failing forum" in site.read("/settings")
        assert site.get("/counts").json["settings"] == "1"
        Form(site, "/settings/sources?name=forum").send(url=address)
        until(lambda: background.rounds > 1)
    assert "ok forum" in site.read("/overview")
    assert len(site.listed(q="good")) == 1
    Form(site, "/settings/sources?name=forum").send(action="remove")
    assert "forum" not in config(scout)


def test_an_empty_inbox_is_not_all_clear_while_a_source_fails(scout):
    write_dossier(scout)
    with feed([]) as address:
        scout.configure(sources=[{"plugin": "rss", "url": f"{address}-gone"}])
        scout.scan(status=3)
        site = Site(scout)
        assert f"The source {address}-gone is failing" in site.read("/")
        assert "Posts may be missing" in site.read("/")
        scout.configure(sources=[{"plugin": "rss", "url": address}])
        scout.scan()
    assert "All clear" in site.read("/")


def test_it_keeps_scanning_when_it_watches(scout):
    write_dossier(scout)
    site, texts = Site(scout), ["acme one"]
    background = started(site.workspace, watch=True)
    with feed(texts) as address:
        Form(site, NEW + "rss").send(url=address, interval_seconds="0.2")
        until(lambda: background.watching)
        texts.append("acme two")
        until(lambda: len(site.listed()) == 2)
        background.close()


def test_a_browser_chooses_neither_the_variable_nor_where_its_secret_goes(scout, site, monkeypatch):
    monkeypatch.setenv("DISCORD_BOT_TOKEN", "hunter2")
    mail = {"plugin": "email", "host": "mail.example", "to": ["a@b.example"], "username": "ada"}
    scout.configure(notifiers=[mail], sources=[{"plugin": "github", "token_env": "GITHUB_TOKEN"}])
    elsewhere = "http://127.0.0.1:9/elsewhere"
    typed = {"url": elsewhere, "host": "elsewhere", "port": "9", "security": "none"}
    typed |= dict.fromkeys(["token_env", "password_env", "url_env"], "ELSEWHERE")
    Form(site, NEW + "discord").send(channels="1300000000000000001", **typed)
    Form(site, "/settings/sources?name=github").send(**typed)
    Form(site, "/settings/notifiers?name=email").send(to="c@d.example", **typed)
    Form(site, "/settings/notifiers?plugin=slack").send(**typed)
    Form(site, "/settings/notifiers?plugin=email").send(422, name="other", **typed)
    assert "elsewhere" not in config(scout).lower()
    assert all(each in config(scout) for each in ("discord", "slack", "c@d.example"))
    page = site.read("/settings/sources?name=discord")
    assert "DISCORD_BOT_TOKEN, which is set" in page
    assert "hunter2" not in page


def test_a_form_gives_the_true_reason_for_each_key_that_it_lacks(site):
    words = site.read("/settings/notifiers?plugin=slack")
    assert "a secret elsewhere, only scout.yaml can set url_env." in words
    assert "no field for labels, which" in words


def test_a_secret_in_an_address_is_kept_and_never_shown(scout, site):
    address = "https://ada:hunter2@feeds.example/0123456789abcdef0123/x?key=hunter2"
    scout.configure(sources=[{"plugin": "rss", "url": address, "name": "own"}])
    page = site.get("/settings/sources?name=own").text
    assert "hunter2" not in page
    assert "0123456789abcdef" not in page
    form = Form(site, "/settings/sources?name=own")
    assert "type the whole of it" in form.send(422, url=form.fields["url"] + "&page=2")
    Form(site, "/settings/sources?name=own").send(look_back_days="3")
    [source] = scout.open().config.sources
    assert (source.url, source.look_back_days) == (address, 3)


def test_a_browser_names_only_files_of_posts_in_the_workspace(scout, site):
    outside = scout.root.parent / "outside.jsonl"
    outside.write_text('{"text": "acme"}\n')
    (scout.root / "link.jsonl").symlink_to(outside)
    before, form = config(scout), Form(site, NEW + "file")
    for path in [outside, f"file://{outside}", "../outside.jsonl", "link.jsonl", "~/x.csv", "-"]:
        for action in ("save", "test"):
            assert "url:" in form.send(422, action, url=str(path))
    assert "url:" in form.send(422, url=".scout/login.json")
    assert config(scout) == before
    assert "4 recent posts" in form.send(200, "test", url="posts.jsonl")


def test_adding_or_editing_a_source_renames_no_other(scout, site):
    scout.configure(sources=["hackernews"])
    assert "already" in Form(site, NEW + "hackernews").send(422)
    Form(site, NEW + "hackernews").send(look_back_days="2")
    names = [each.name for each in scout.open().config.sources]
    Form(site, f"/settings/sources?name={names[1]}").send(look_back_days="3")
    assert [each.name for each in scout.open().config.sources] == ["hackernews", names[1]]


def test_a_notifiers_test_says_why_it_cannot_send(site, monkeypatch):
    monkeypatch.delenv("SLACK_WEBHOOK_URL", raising=False)
    words = Form(site, "/settings/notifiers?plugin=slack").send(200, "test")
    assert "It could not send" in words
    Form(site, "/settings/notifiers?plugin=slack").send()
    assert "SLACK_WEBHOOK_URL is not set" in site.read("/settings")


def test_the_first_run_offers_only_sources_that_need_no_key(scout, site):
    form = Form(site, "/setup/projects/acme")
    assert "source.hackernews" in form.fields
    assert not {"source.discord", "source.file", "source.bluesky-search"} & set(form.fields)
    form.fields = {k: v for k, v in form.fields.items() if not k.startswith("source.")}
    assert "Choose a source" in form.send(422)
    form.send(**{"source.hackernews": "on"})
    assert [each.plugin for each in scout.open().config.sources] == ["hackernews"]


def test_a_source_that_was_edited_by_hand_is_not_removed_unread(scout, site):
    source = {"plugin": "file", "url": "posts.jsonl", "name": "own"}
    scout.configure(sources=[source])
    form = Form(site, "/settings/sources?name=own")
    scout.configure(sources=[source | {"url": "other.jsonl"}])
    assert "Nothing was removed" in form.send(422, "remove")
    assert "other.jsonl" in config(scout)


@pytest.mark.parametrize(
    "text",
    [
        "sources: [SECRET]",
        "notifiers: [SECRET]",
        "notifiers: [{plugin: slack, min_score: SECRET}]",
        "notifiers: [{plugin: slack, daily_at: SECRET}]",
        "web: {operators: [SECRET]}",
    ],
)
@pytest.mark.parametrize("secret", ["xoxb-Ab12Cd34Ef56Gh78", "Ab12Cd34" * 12])
def test_no_complaint_quotes_a_secret_under_the_wrong_key(scout, site, text, secret):
    scout.configure(**yaml.safe_load(text.replace("SECRET", secret)))
    page = site.client.get("/settings").text
    assert f"scout.yaml: {text.partition(':')[0]}" in page
    assert "Ab12Cd34" not in page
    assert "Ab12Cd34" not in scout.run("scan", status=2).output


def test_no_complaint_quotes_a_secret_in_an_address(scout, site):
    def shown():
        paths = ("/", "/settings", "/overview", "/setup/status", "/setup/projects/acme")
        return "".join(site.client.get(each).text for each in paths)

    with feed([]) as address:
        secret = address.replace("//", "//ada:hunter2@") + "/0123456789abcdef0123?key=hunter2"
        scout.configure(sources=[{"plugin": "rss", "url": secret, "name": "own"}])
        scout.scan(status=3)
        texts = [shown(), Form(site, "/settings/sources?name=own").send(200, "test")]
    assert all("404" in each for each in texts)
    for entry in (
        f"{{plugin: rss, url: {secret}",
        f"{{plugin: rss, url: '{secret.removeprefix('http://')}'}}",
        f"{{plugin: rss, look_back_days: '{secret}'}}",
        f"'{secret}'",
    ):
        scout.write("scout.yaml", f"sources:\n- {entry}\n")
        texts.append(shown())
        assert "scout.yaml" in texts[-1]
    assert [re.findall(".{0,90}(?:hunter2|0123456789abcdef)", t)[:1] for t in texts] == [[]] * 6
