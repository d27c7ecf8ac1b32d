from scout_core import Dossier, Draft, Platform, Segment, structure
from scout_gates.api import check_draft

NO_SERVER = "AcmeDB runs inside your process, with no server."
LICENCE = "AcmeDB is under the MIT licence."
KEYS = {
    "name": "AcmeDB",
    "keywords": ["acmedb", "Node.js", "C++"],
    "facts": [
        {
            "id": "no-server",
            "text": NO_SERVER,
            "safe_phrasings": ["There is no server. It runs in your process."],
            "questions": ["Can I use it without running a server?"],
        },
        {"id": "licence", "text": LICENCE},
    ],
    "resources": [
        {"id": "start", "label": "Quick start", "canonical_url": "https://example.org/Go"}
    ],
    "framings": ["Hope this helps!"],
    "prohibitions": [{"id": "promise", "phrase": "risk-free"}, {"id": "speed", "regex": r"\d+x\b"}],
}
PLATFORM = Platform("anywhere", 2000)
LINK = Segment("resource", resource_id="start")


def dossier(**keys):
    return structure({"project": "acmedb", **KEYS, **keys}, Dossier, "test")


DOSSIER = dossier()


def says(text, fact_id="no-server"):
    return Segment("declarative", text, fact_id)


def codes(*segments, posture="answer", of=DOSSIER, platform=PLATFORM, **fields):
    violations = check_draft(Draft(posture, segments, **fields), of, platform)
    return list(dict.fromkeys(each.reason_code for each in violations))
