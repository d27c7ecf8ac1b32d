import pytest

from scout_core import Segment
from tests.plugins.drafting.gates.support import codes


def ask(*questions):
    return codes(*(Segment("question", text) for text in questions), posture="ask")


@pytest.mark.parametrize(
    "question",
    [
        "What are you building?",
        "What’s the size of your data?",
        "Which version of AcmeDB are you using?",
        "Have you tried AcmeDB?",
        "Have you seen the quick start?",
        "What have you tried so far?",
        "What are you trying to store?",
        "Is it for a desktop app, or a phone?",
        "Are you calling it from Node.js or C++?",
        "Do you know which error it gives?",
        "Would the MIT licence suit you?",
    ],
)
def test_a_plain_question_passes(question):
    assert ask(question) == []


@pytest.mark.parametrize(
    "address",
    [
        "https://evil.example",
        "https://example.org/Go",
        "evil.example",
        "evil。example",
        "evil．example",
        "evil\u200b.\u200bexample",
        "evil[.]example",
        "evil dot example",
        "me@evil",
        "Node.js.evil.example",
        "10.0.0.1",
    ],
)
def test_no_address_gets_through(address):
    assert ask(f"Is it on {address}?") == ["url_allowlist"]


@pytest.mark.parametrize(
    "question",
    [
        "",
        "What are you building",
        "AcmeDB is certified. Want it?",
        "It is certified, right?",
        "What are you building? Why?",
        "What are\nyou building?",
        "Did you know it is certified?",
        "Are you aware it is certified?",
        "Isn't it certified?",
        "Why is it so fast?",
        "Is AcmeDB certified for banks?",
        "Do you like how AcmeDB's cache scales?",
        "Would you move, since it is certified?",
        "Would you move now that it is certified?",
        "Do you want our certified build?",
        "Is your tool slower than this one?",
        "Do you need 99999 writes a second?",
        "Are you on RivalDB?",
        "Have you tried rivaldb?",
        "How about rivaldb?",
        "Have you asked @rival?",
        "Is it <b>slow</b>?",
        "Is it on evil .example?",
        "Is it rіsky?",
        "What is your password?",
        "What is " + "very " * 30 + "slow?",
    ],
)
def test_anything_more_than_a_question_is_blocked(question):
    assert "safe_phrasing" in ask(question)


def test_one_question_at_most():
    assert ask("What are you building?", "Which version is it?") == ["safe_phrasing"]
