"""What `scout doctor` says of the model. It downloads nothing."""

from scout_core import Check, ScoutError, Workspace

from ._encoder import Encoder
from ._files import REPOSITORY, find_model

_SUBJECT = "embedding model"


def checks(workspace: Workspace) -> list[Check]:
    try:
        files = find_model(workspace)
        if files:
            Encoder(files, threads=1)
            digest = files.pins()["embedding_sha256"]
            return [Check(_SUBJECT, "ok", f"{files.name} runs (sha256 {digest[:12]}).")]
    except ScoutError as error:
        return [Check(_SUBJECT, "error", str(error))]
    if workspace.config.relevance == "keywords":
        return []
    advice = "The next scan downloads it (23 MB); offline, name a folder as `embedding.model`."
    return [Check(_SUBJECT, "warning", f"{REPOSITORY} is not on this machine. {advice}")]
