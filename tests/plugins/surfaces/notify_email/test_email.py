import pytest

from scout_notify_email._settings import EmailSettings
from tests.plugins.surfaces.notify.support import (
    QUESTION,
    files_with,
    health,
    hostile_posts,
    kill_a_scan,
    set_up,
    tick,
)

pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data")


def body(letter, kind):
    return letter.get_body([kind]).get_content()


@pytest.mark.parametrize("security", ["starttls", "tls"])
def test_a_letter_has_the_post_its_link_and_its_draft_twice(scout, serve, security):
    mailbox = serve(security, username="me@example.org", to=["Zoë <zoe@bücher.example>"])
    scout.scan({"text": f"{QUESTION} 数据库", "url": "https://a.example/1"}, QUESTION)
    [letter] = mailbox.letters
    assert mailbox.logins == ["me@example.org"]
    assert mailbox.envelopes[0].rcpt_tos == ["zoe@xn--bcher-kva.example"]
    assert mailbox.envelopes[0].content.isascii()
    assert letter["Subject"] == "[Scout] 2 new posts for Acme"
    assert letter["From"] == "Scout <me@example.org>"
    for kind in ("plain", "html"):
        for part in ("数据库", "https://a.example/1", "Acme needs no server."):
            assert part in body(letter, kind)


@pytest.mark.parametrize("padding", ["", " " + "<" * 90_000], ids=["short", "long"])
def test_a_post_sets_no_header_and_stays_text(scout, serve, padding):
    mailbox = serve("none")
    scout.scan(*hostile_posts(12, padding))
    [letter] = mailbox.letters
    html = body(letter, "html")
    assert mailbox.envelopes[0].rcpt_tos == ["ada@example.org"]
    assert "thief" not in str(letter.items())
    assert "&lt;script&gt;" in html
    assert "<script" not in html
    assert set(html + body(letter, "plain")).isdisjoint("\u202e\x1b")
    assert len(html.encode()) < 100_000


@pytest.mark.parametrize("answer", ["421 Closing", "451 Try later"])
def test_a_retry_keeps_its_message_id(scout, serve, answer):
    mailbox = serve()
    mailbox.script.append(answer)
    scout.scan("acme")
    assert answer in health(scout)["last_error"]
    tick(scout, minutes=1)
    first, second = mailbox.letters
    assert first["Message-ID"] == second["Message-ID"]
    assert health(scout)["waiting"] == 0


@pytest.mark.slow
def test_a_process_killed_between_sending_and_recording_loses_nothing(scout, serve):
    mailbox = serve()
    mailbox.script.append(None)
    kill_a_scan(scout, when=lambda: mailbox.envelopes)
    tick(scout, minutes=5)
    tick(scout, days=1)
    first, second = mailbox.letters
    assert first["Message-ID"] == second["Message-ID"]
    assert body(first, "plain") == body(second, "plain")


def test_a_letter_taken_for_spam_goes_as_a_count(scout, serve):
    mailbox = serve()
    mailbox.script.append("554 Spam")
    scout.scan("acme pills")
    assert ["pills" in body(letter, "plain") for letter in mailbox.letters] == [True, False]
    assert health(scout)["waiting"] == 0


def test_a_wrong_password_is_not_tried_again_nor_shown(scout, serve, monkeypatch):
    mailbox = serve(username="me")
    monkeypatch.setenv("SMTP_PASSWORD", "zqwrong")
    scout.scan("acme")
    mailbox.logins.clear()
    tick(scout, days=1)
    assert mailbox.logins == []
    assert "535 [secret] is wrong" in health(scout)["last_error"]
    assert files_with(scout, "zqwrong") == []


@pytest.mark.parametrize(
    ("server", "problem"),
    [
        ({"offers": "none", "security": "starttls"}, "STARTTLS"),
        ({"offers": "starttls", "certified": "other.example"}, "certificate"),
        ({"offers": "tls", "certified": "other.example"}, "certificate"),
    ],
)
def test_nothing_goes_to_a_server_that_cannot_prove_itself(scout, serve, server, problem):
    mailbox = serve(username="me", **server)
    assert problem in scout.run("notify", "test", status=1).stdout
    assert mailbox.logins == mailbox.envelopes == []


@pytest.mark.parametrize(("others", "waiting"), [([], 1), (["ada@example.org"], 0)])
def test_a_letter_is_kept_only_if_everyone_was_refused(scout, serve, others, waiting):
    serve(to=["nobody@example.org", *others])
    said = scout.run("scan", "--from", scout.write("in.csv", "text\nacme\n")).stderr
    assert "refused nobody@example.org (550 No such user)" in said
    assert health(scout)["waiting"] == waiting


@pytest.mark.parametrize(
    ("given", "expected"),
    [({}, (587, "starttls")), ({"port": 465}, (465, "tls")), ({"security": "tls"}, (465, "tls"))],
)
def test_the_port_and_the_security_imply_each_other(given, expected):
    settings = EmailSettings(plugin="email", host="mail.invalid", to=("a@example.org",), **given)
    assert (settings.server[1], settings.protection) == expected


@pytest.mark.parametrize(
    "fault",
    [
        {"to": []},
        {"to": "ada"},
        {"to": "a@example.org\nBcc: b@example.org"},
        {"sender": "a@"},
        {"host": "mail.invalid:587"},
        {"host": "mail..invalid"},
        {"security": "none", "username": "me"},
    ],
)
def test_a_faulty_setting_is_named(scout, fault):
    set_up(scout, "email", **{"host": "mail.invalid", "to": "ada@example.org"} | fault)
    assert f"{next(iter(fault))}:" in scout.run("notify", "list", status=2).stderr
