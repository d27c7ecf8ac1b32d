import pytest

from scout_chat.api import Models, Price, Tokens

HOSTED = {"name": "small", "url": "https://a.example/v1", "key_env": "KEY", "concurrency": 9}


def models(scout, **keys):
    scout.configure(model=keys)
    return scout.open().section(Models)


def test_a_phase_inherits_all_but_the_price_of_another_model(scout):
    section = models(scout, **HOSTED, price={"input": 1, "output": 2}, draft="large")
    draft = section.of("draft")
    assert (draft.name, draft.key_env, draft.concurrency, draft.price) == ("large", "KEY", 9, None)
    assert section.of("critic").price == Price(1, 2)


@pytest.mark.parametrize("other", [{"url": "https://b.example/v1"}, {"plugin": "anthropic"}])
def test_a_key_is_not_inherited_by_another_server(scout, other):
    critic = models(scout, **HOSTED, critic=other).of("critic")
    assert (critic.key_env, critic.url) == ("", other.get("url", ""))


@pytest.mark.parametrize(
    ("keys", "told"),
    [
        ({"key_env": "sk-sentinel"}, "not the key itself"),
        ({"url": "https://me:sentinel@a.example"}, "no password"),
        ({"url": "localhost:8080"}, "http(s) address"),
        ({"concurrency": 0}, "concurrency"),
        ({"draft": {"nmae": "x"}}, "model.draft.nmae: unknown key; the nearest is 'name'"),
        ({"price": {"input": 1}}, "model.price.output: required"),
    ],
)
def test_a_wrong_setting_is_named_and_no_secret_repeated(scout, keys, told):
    scout.configure(model=keys)
    error = scout.run("project", "check", status=2).stderr
    assert told in error
    assert "sentinel" not in error


def test_cached_tokens_have_their_own_prices():
    tokens = Tokens(input=6_000_000, output=1_000_000, cached=2_000_000, cache_written=1_000_000)
    assert Price(1, 10).of(tokens) == 16
    assert Price(1, 10, cached_input=0.5, cache_write=2).of(tokens) == 3 + 1 + 2 + 10
