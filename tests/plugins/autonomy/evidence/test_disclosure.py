import hashlib
import json

import pytest

from scout_core import Deletion
from scout_core.testing import Sandbox
from tests.plugins.autonomy.evidence.world import GRADE, TEXT, Z, create, grade, leaks, read, verify


@pytest.fixture
def bundle(seeded, out):
    create(seeded, out)
    return out


def disclose(scout, bundle, field, *options, status=0):
    result = scout.run(
        "phase1", "bundle", "disclose", field, "--bundle", bundle, *options, status=status
    )
    return result.stderr if status else json.loads(result.stdout)


def test_one_field_is_proved_to_a_stranger_and_no_other(seeded, bundle, tmp_path):
    proof = disclose(seeded, bundle, "source.json:author")
    stranger = Sandbox(tmp_path / "stranger")
    file = stranger.write("proof.json", json.dumps(proof))
    result = json.loads(verify(stranger, bundle, "--disclosure", file).stdout)
    assert result["disclosed"] == [
        {"artifact": "source.json", "path": "author", "value": Z["author"]}
    ]
    assert leaks({"proof": file.read_bytes()}, Z) == {"author"}

    def salted(text):
        return hashlib.sha256((proof["salt"] + text).encode()).hexdigest()

    source = read(bundle, "source.json")
    assert salted(Z["author"]) == source["author"]["sha256"]
    assert salted(TEXT) != source["text"]["sha256"]

    for change, problem in [
        ({"value": Z["author"].upper()}, "did not hold that value"),
        ({"path": "author_id"}, "did not hold that value"),
        ({"salt": proof["salt"] + "zq", "value": Z["author"][2:]}, "did not hold that value"),
        ({"bundle_id": "0"}, "another bundle"),
    ]:
        file.write_text(json.dumps(proof | change))
        assert problem in verify(stranger, bundle, "--disclosure", file, status=1).stderr
    file.write_text("[]")
    assert "not a disclosure" in verify(stranger, bundle, "--disclosure", file, status=2).stderr
    assert "not the key" in disclose(stranger, bundle, "source.json:author", status=2)


def test_every_field_from_the_store_can_be_proved_after_a_regrade(seeded, bundle):
    verify(seeded, bundle, "--against-store")
    grade(seeded, GRADE | {"failure_note": "Second thoughts."})
    assert disclose(seeded, bundle, "grade.json:failure_note")["value"] == Z["note"]
    assert disclose(seeded, bundle, "gate-block.json:keywords")["value"] == f'["{Z["keyword"]}"]'
    verify(seeded, bundle, "--against-store")


def test_a_store_that_differs_is_noticed(seeded, bundle):
    seeded.open().erase(Deletion(Z["platform"], Z["parentid"]))
    problems = verify(seeded, bundle, "--against-store", status=1).stderr
    assert "parent.json: text did not hold what the store has now" in problems


def test_what_the_store_lacks_is_proved_from_a_given_value(seeded, bundle):
    seeded.open().erase(Deletion(None, author=Z["author"]))
    assert "was erased" in disclose(seeded, bundle, "source.json:text", status=2)
    assert disclose(seeded, bundle, "source.json:text", "--value", TEXT)["value"] == TEXT
    assert "did not hold" in disclose(seeded, bundle, "source.json:text", "--value", "x", status=1)
    field = "audit.json:criteria.external_approval_exact_revision.evidence_refs[0]"
    assert "--value" in disclose(seeded, bundle, field, status=2)
    assert disclose(seeded, bundle, field, "--value", Z["approval"])["salt"]


def test_a_wrong_field_lists_the_right_ones(seeded, bundle):
    assert "  source.json:author\n" in disclose(seeded, bundle, "author", status=2)
