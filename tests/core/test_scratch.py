import pytest

from scout_core import ConfigError, Query, scratch_workspace


def test_a_scratch_workspace_has_the_settings_and_none_of_the_data(scout):
    scout.configure(**{"Max attempts": 2, "retention_days": 7, "default_length_limit": 50})
    scout.dossier()
    scout.write("prompts/draft.md", "Be brief.")
    scout.scan("acme is here")
    overlays = {"max_attempts": 3}, {"retention_days": None}
    with scratch_workspace(scout.open(), *overlays, origin="other.yaml") as scratch:
        config = scratch.config
        assert (config.max_attempts, config.retention_days) == (3, 90)
        assert config.default_length_limit == 50
        assert (scratch.root / "prompts/draft.md").read_text() == "Be brief."
        assert scratch.dossiers() == {}
        assert scratch.store.count(Query()) == 0
    assert not scratch.root.exists()
    assert (scout.root / "prompts/draft.md").exists()


def test_a_fault_in_an_overlay_names_its_origin(scout):
    with (
        pytest.raises(ConfigError, match=r"^other\.yaml: relevence: unknown key"),
        scratch_workspace(scout.open(), {"relevence": "llm"}, origin="other.yaml"),
    ):
        pass
