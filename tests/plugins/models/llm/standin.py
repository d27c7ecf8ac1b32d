"""A stand-in for a model's server, which speaks both providers' protocols on loopback."""

import json

import pytest

from tests.loopback import Loopback, Response

FACTS = [
    {"id": "no-server", "text": "Acme runs inside your process, with no server."},
    {"id": "free", "text": "Acme is free to use."},
]
RESOURCES = [{"id": "start", "label": "Quick start", "canonical_url": "https://acme.example/start"}]
APPROVAL = {"reason": "It helps.", "verdict": "approve", "revised_draft": None}

_PHASES = {"relevant": "relevance", "posture": "draft", "verdict": "critic", "facts": "propose"}


def stating(fact, *more, posture="answer"):
    segments = [{"type": "declarative", "fact_id": fact["id"], "text": fact["text"]}, *more]
    return {"posture": posture, "segments": segments, "abstain_reason": ""}


def completion(content, finish="stop", **message):
    text = json.dumps(content) if isinstance(content, dict) else content
    return {
        "choices": [{"message": {"content": text, **message}, "finish_reason": finish}],
        "usage": {"prompt_tokens": 400, "completion_tokens": 20},
    }


def message(content, stop="end_turn"):
    text = json.dumps(content) if isinstance(content, dict) else content
    return {
        "content": [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": text}],
        "stop_reason": stop,
        "usage": {"input_tokens": 400, "output_tokens": 20},
    }


class Asked:
    """A request, in either provider's form."""

    def __init__(self, request):
        body = request.json
        self.model, self.user = body["model"], body["messages"][-1]["content"]
        self.data = json.loads(self.user)
        if "system" in body:
            self.system, form = body["system"][0]["text"], body["output_config"]["format"]
        else:
            self.system, form = (
                body["messages"][0]["content"],
                body["response_format"]["json_schema"],
            )
        self.schema = form["schema"]
        self.phase = next(_PHASES[key] for key in self.schema["properties"] if key in _PHASES)


class StandIn(Loopback):
    """Replace a phase's method to change its answer. One that returns a `Response` sends it."""

    def relevance(self, asked):
        relevant = "acme" in asked.data.get("post", "")
        return {"reason": "The stand-in says so.", "relevant": relevant, "confidence": "high"}

    def draft(self, asked):
        return stating(FACTS[0])

    def critic(self, asked):
        return APPROVAL

    def respond(self, request):
        if request.method == "GET":
            return {"data": []}
        asked = Asked(request)
        answer = getattr(self, asked.phase)(asked)
        if isinstance(answer, Response):
            return answer
        return message(answer) if request.path.endswith("/messages") else completion(answer)

    def asked(self, phase=None):
        return [each for each in map(Asked, self.requests) if phase in (None, each.phase)]

    def settings(self, **keys):
        return {"url": f"{self.url}/v1", "name": "stand-in", **keys}


@pytest.fixture
def server():
    with StandIn() as standing_in:
        yield standing_in


@pytest.fixture(autouse=True)
def use(scout, server):
    """Makes a project that the stand-in judges for, and returns a function to change the config."""

    def configure(model=(), **keys):
        scout.configure(**{"relevance": "llm", "model": server.settings(**dict(model)), **keys})

    scout.without = ["scout-digest"]
    scout.dossier("acme", description="An embedded database.", facts=FACTS, resources=RESOURCES)
    configure()
    return configure
