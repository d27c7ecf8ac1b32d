import os

import pytest

from scout_inbox._folder_state import state_of


@pytest.mark.parametrize("seconds_old", [0, 3600])
def test_an_edit_shows_although_it_keeps_the_size_and_the_time(tmp_path, seconds_old):
    path = tmp_path / "acme.yaml"
    path.write_text("mute: [ada]")
    written = path.stat().st_mtime - seconds_old
    os.utime(path, (written, written))
    before, changed_at = state_of(tmp_path), path.stat().st_ctime_ns
    path.write_text("mute: [bob]")
    os.utime(path, (written, written))
    while path.stat().st_ctime_ns == changed_at:  # The file system's clock is coarse.
        os.utime(path, (written, written))
    assert state_of(tmp_path) != before


def test_hidden_files_and_a_missing_folder_count_for_nothing(tmp_path):
    (tmp_path / ".acme.yaml.swp").touch()
    assert state_of(tmp_path) == state_of(tmp_path / "missing") == {}
