import os
import shutil
import subprocess
import sys

import pytest

from scout_core import Query
from tests.loopback import Loopback, Response


def test_with_no_model_to_be_had_one_message_names_both_ways_on(scout, tmp_path):
    scout.configure(relevance="embedding")
    scout.dossier()
    posts = scout.write("posts.jsonl", '{"text": "acme"}')
    line = [sys.executable, "-m", "scout_core", "-C", scout.root, "scan", "--from", posts]
    with Loopback(lambda _: Response("no", 403)) as hub:
        cut_off = {"HF_HUB_CACHE": str(tmp_path / "cache"), "HF_ENDPOINT": hub.url}
        done = subprocess.run(line, env=os.environ | cut_off, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.count("--evaluator keywords") == 1
    assert "embedding.model" in done.stderr
    assert "Traceback" not in done.stderr
    assert scout.open().store.count(Query(relevant_only=False)) == 0


def test_a_folder_with_no_model_is_a_fault_in_the_config(scout):
    scout.configure(relevance="embedding", embedding={"model": "nowhere"})
    scout.dossier()
    posts = scout.write("posts.jsonl", '{"text": "acme"}')
    assert "embedding.model" in scout.run("scan", "--from", posts, status=2).stderr
    assert scout.rows("scan", "--from", posts, "--evaluator", "keywords")[0]["relevant"] == 1


@pytest.mark.parametrize("file", ["model.onnx", "tokenizer.json"])
def test_a_damaged_model_loses_no_post(scout, model, file):
    shutil.copytree(model, scout.root / "model")
    scout.write(f"model/{file}", "half a download")
    scout.configure(relevance="embedding", embedding={"model": "model"})
    scout.dossier()
    posts = scout.write("posts.jsonl", '{"text": "acme"}')
    assert "cannot be run" in scout.run("scan", "--from", posts, status=1).stderr
    assert "cannot be run" in scout.run("doctor", status=1).output
    shutil.copytree(model, scout.root / "model", dirs_exist_ok=True)
    scout.run("scan", "--from", posts)
    assert [row["text"] for row in scout.rows("list")] == ["acme"]
