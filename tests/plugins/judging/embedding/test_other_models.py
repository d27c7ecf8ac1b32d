import json
import shutil
from hashlib import sha256

import numpy as np
import pytest
from huggingface_hub import constants

from scout_core import Case, ConfigError, Post, ScoutError
from scout_embedding import EMBEDDER
from scout_embedding._calibration import _records, own_calibration
from scout_embedding._languages import MULTILINGUAL
from tests.loopback import Loopback, Response

COMMIT = "c" * 40


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(content if isinstance(content, str) else json.dumps(content))


@pytest.fixture
def folder(scout, model):
    scout.configure(relevance="embedding", embedding={"model": "mine"})
    return shutil.copytree(model, scout.root / "mine")


def embedder(scout):
    return scout.open().get(EMBEDDER, "embedding")


@pytest.mark.parametrize(
    ("pooling", "same"),
    [
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, ["aa", "bb cc"]),
        ({"pooling_mode": "max"}, ["aa bb", "aa aa aa bb"]),
    ],
)
def test_pooling_is_the_models_own(scout, folder, pooling, same):
    assert not np.allclose(*embedder(scout).embed(same))
    write(folder, {"1_Pooling/config.json": pooling})
    assert np.allclose(*embedder(scout).embed(same))


def test_the_prefix_is_the_models_own_unless_one_is_set(scout, folder):
    plain, prefixed = embedder(scout).embed(["hello", "query: hello"])
    write(folder, {"config_sentence_transformers.json": {"prompts": {"query": "query: "}}})
    assert np.array_equal(embedder(scout).embed(["hello"])[0], prefixed)
    scout.configure(embedding={"model": "mine", "prefix": ""})
    assert np.array_equal(embedder(scout).embed(["hello"])[0], plain)


def test_no_passage_is_longer_than_the_model_takes(scout, folder):
    write(folder, {"sentence_bert_config.json": {"max_seq_length": 12}})
    [passages] = embedder(scout).passages([Case(Post(text="aa " * 30), scout.dossier())])
    assert len(passages) == 3


def test_a_new_prefix_embeds_posts_again(scout, folder):
    scout.dossier()
    scout.run("scan", "--from", scout.write("posts.jsonl", '{"text": "acme"}'))
    scout.configure(embedding={"model": "mine", "prefix": "query: "})
    workspace = scout.open()
    found = workspace.evaluation(1)
    case = Case(found.post, found.dossier, post_key=found.post_key)
    model = workspace.get(EMBEDDER, "embedding")
    assert np.array_equal(model.vectors([case]), model.embed(["acme"]))


@pytest.mark.parametrize("content", ["{", "[1]", '{"max_seq_length": "long"}'])
def test_a_damaged_config_is_named(scout, folder, content):
    write(folder, {"sentence_bert_config.json": content})
    with pytest.raises(ScoutError, match="mine cannot be run"):
        embedder(scout).embed(["hello"])


def test_an_uncalibrated_model_says_so(scout, folder):
    scout.dossier()
    posts = scout.write("posts.jsonl", '{"text": "acme"}')
    assert scout.run("scan", "--from", posts).stderr.count("mine is not calibrated") == 1
    assert "scout calibrate" in scout.run("doctor").output


@pytest.fixture
def hub(folder, tmp_path, monkeypatch):
    """Serves the folder as the model `ada/tiny`."""

    def respond(request):
        if request.path == "/api/models/ada/tiny":
            files = [p.relative_to(folder).as_posix() for p in folder.rglob("*.*")]
            return {"id": "ada/tiny", "sha": COMMIT, "siblings": [{"rfilename": f} for f in files]}
        path = folder / request.path.removeprefix(f"/ada/tiny/resolve/{COMMIT}/").lstrip("/")
        if not path.is_file():
            return Response({}, 404, {"X-Error-Code": "RepoNotFound"})
        content = path.read_bytes()
        return Response(
            content, 200, {"X-Repo-Commit": COMMIT, "ETag": sha256(content).hexdigest()}
        )

    with Loopback(respond) as server:
        template = server.url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", server.url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "assets"))
        yield server


def test_a_name_is_downloaded_once_with_its_pooling(scout, folder, hub):
    write(folder, {"1_Pooling/config.json": {"pooling_mode": "max"}, "model.safetensors": "large"})
    wanted = embedder(scout).embed(["hello there"])
    scout.configure(embedding={"model": "ada/tiny"})
    assert np.array_equal(embedder(scout).embed(["hello there"]), wanted)
    assert not any("safetensors" in each.path for each in hub.requests)
    hub.requests.clear()
    assert embedder(scout).pins["embedding_model"] == "ada/tiny"
    assert not hub.requests


def test_an_unknown_name_is_a_fault_in_the_config(scout, hub):
    scout.configure(embedding={"model": "ada/tinny"})
    with pytest.raises(ConfigError, match="neither a folder nor an open model"):
        embedder(scout).embed(["hello"])


def test_layers_that_onnx_lacks_name_the_plugin_before_weights_are_fetched(scout, folder, hub):
    dense = [{"type": "sentence_transformers.models.Dense", "path": "2_Dense"}]
    write(folder, {"modules.json": dense, "model.safetensors": "large"})
    scout.without.append("scout-sentence-transformers")
    scout.configure(embedding={"model": "ada/tiny"})
    with pytest.raises(ConfigError, match="needs the plugin scout-sentence-transformers"):
        embedder(scout).embed(["hello"])
    assert not any(each.path.endswith(("safetensors", "onnx")) for each in hub.requests)


@pytest.mark.parametrize(
    ("languages", "text", "told"),
    [
        (" en", "No consigo instalar acme en mi ordenador nuevo", True),
        ("\n- en\n- es", "No consigo instalar acme en mi ordenador nuevo", False),
        (" en", "Installing acme fails on Windows laptops", False),
    ],
)
def test_posts_that_the_model_cannot_read_are_pointed_out(scout, folder, languages, text, told):
    write(folder, {"README.md": f"---\nlanguage:{languages}\nlicense: mit\n---\n"})
    scout.dossier()
    rows = (json.dumps({"text": f"{text} {number}"}) for number in range(20))
    printed = scout.run("scan", "--from", scout.write("posts.jsonl", "\n".join(rows))).output
    assert ("languages that mine cannot read (es)" in printed) == told


def test_the_shipped_record_covers_every_file_of_its_model_and_every_feature():
    record = own_calibration({"embedding_model": MULTILINGUAL, "embedding_sha256": "onnx"}, None)
    shapes = [{name: set(w) for name, w in each.weights.items()} for each in _records().values()]
    assert record.embedding_model == MULTILINGUAL
    assert all(shape == shapes[0] for shape in shapes)
