import pytest
from attrs import frozen

from scout_core import ConfigError, hookimpl
from scout_core.testing import FakeSource


@frozen
class Weather:
    windy: bool = False
    degrees: int = 10


class WeatherPlugin:
    @hookimpl
    def scout_sections(self):
        return {"weather": Weather}


def config_error(scout, text):
    scout.write("scout.yaml", text)
    with pytest.raises(ConfigError) as raised:
        _ = scout.open().config
    return str(raised.value)


@pytest.mark.parametrize("text", ["", "# nothing\n", "---\n", "\ufeff\r\n", "store:\nsources:\n"])
def test_an_empty_file_gives_the_defaults(scout, text):
    scout.write("scout.yaml", text)
    config = scout.open().config
    assert (config.store, config.relevance) == ("sqlite:///scout.db", "embedding")


def test_every_unknown_key_is_named_with_its_nearest(scout):
    scout.plugins += [FakeSource(), WeatherPlugin()]
    text = "relevence: keywords\nweather: {windey: yes}\nsources: [{plugin: fake, prefiltr: yes}]"
    message = config_error(scout, text)
    assert "scout.yaml: relevence: unknown key; the nearest is 'relevance'" in message
    assert "weather.windey: unknown key; the nearest is 'windy'" in message
    assert "sources[0].prefiltr: unknown key; the nearest is 'prefilter'" in message


def test_a_plugin_claims_a_section(scout):
    scout.plugins.append(WeatherPlugin())
    assert scout.open().section(Weather) == Weather()
    scout.write("scout.yaml", "Weather:\n  Windy: Yes\n  degrees: '3'\n")
    assert scout.open().section(Weather) == Weather(windy=True, degrees=3)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("retention_days: soon", "retention_days: expected a whole number, not 'soon'"),
        ("retention_days: 0", "'retention_days' must be > 0"),
        ("sources: [{url: x}]", "sources[0]: say which `plugin`"),
        ("sources: [gopher]", "no source named 'gopher' is installed"),
        ("- a\n- b", "expected keys and values, not a list"),
        ("store: a\nstore: b", "line 2: the key 'store' is given twice"),
        ("sources:\n\t- a", "Indent with spaces"),
        ("```yaml\nrelevance: keywords\n```", "code fence"),
        ("relevance:\xa0keywords\ndrafter: facts", "no-break spaces"),
    ],
)
def test_a_bad_setting_names_its_cause(scout, text, cause):
    assert cause in config_error(scout, text)


def test_a_bad_config_stops_a_scan_before_anything_is_written(scout):
    scout.dossier()
    scout.write("scout.yaml", "relevence: keywords")
    assert "relevence" in scout.run("scan", status=2).stderr
    assert not (scout.root / "scout.db").exists()


def test_sources_get_distinct_names_that_stay_when_another_is_added(scout):
    scout.plugins.append(FakeSource())
    sources = [{"plugin": "fake", "url": f"http://a.example/{path}"} for path in "xyz"]
    scout.configure(sources=sources[:2])
    before = [source.name for source in scout.open().config.sources]
    scout.configure(sources=sources)
    after = [source.name for source in scout.open().config.sources]
    assert len(set(after)) == 3
    assert after[:2] == before


def test_a_folder_that_is_no_workspace_is_left_alone(scout):
    (scout.root / "scout.yaml").unlink()
    assert "scout init" in scout.run("list", status=2).stderr
    assert list(scout.root.iterdir()) == []


def test_a_components_name_may_be_typed_in_any_case(scout):
    scout.dossier()
    posts = scout.write("old.jsonl", '{"text": "acme"}')
    source = {"plugin": "File", "url": str(posts)}
    scout.configure(relevance="Keywords", drafter="FACTS", critic="None", sources=[source])
    assert scout.scan()["relevant"] == 1
