"""What `scout doctor` says of the model. It downloads nothing."""

from scout_core import Check, ScoutError, Workspace

from ._calibration import own_calibration, uncalibrated
from ._encoder import Encoder
from ._files import find_model, model_name

_SUBJECT = "embedding model"


def checks(workspace: Workspace) -> list[Check]:
    try:
        files = find_model(workspace)
        if files:
            Encoder(workspace, files, threads=1)
            digest = (pins := files.pins())["embedding_sha256"]
            if not own_calibration(pins, workspace):
                return [Check(_SUBJECT, "warning", uncalibrated(pins))]
            return [Check(_SUBJECT, "ok", f"{files.name} runs (sha256 {digest[:12]}).")]
    except ScoutError as error:
        return [Check(_SUBJECT, "error", str(error))]
    if workspace.config.relevance == "keywords":
        return []
    advice = "The next scan downloads it; offline, name a folder as `embedding.model`."
    return [Check(_SUBJECT, "warning", f"{model_name(workspace)} is not on this machine. {advice}")]
