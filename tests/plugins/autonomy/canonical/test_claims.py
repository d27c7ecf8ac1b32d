from scout_canonical._claims import next_version


def test_the_next_version():
    versions = {"9": "10", "1.10": "1.11", "v07": "v08", "beta": "beta.1", "2026-01": "2026-01.1"}
    assert {each: next_version(each) for each in versions} == versions
