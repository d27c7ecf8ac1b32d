"""What `scout doctor` can tell about the models without paying for a call."""

from collections.abc import Iterator
from contextlib import closing

from scout_chat import CHAT
from scout_chat.api import Models
from scout_core import Check, ConfigError, Workspace

from . import CALLER
from ._settings import model_phases
from ._templates import PHASES, strays, template_for


def checks(workspace: Workspace) -> Iterator[Check]:
    for phase in model_phases(workspace):
        subject = f"model ({phase})"
        try:
            model = workspace.section(Models).of(phase)
            workspace.get(CALLER, "llm").check(model)
            for project in workspace.dossiers():
                template_for(workspace, phase, project)
            with closing(workspace.build(CHAT, model.plugin, model)) as chat:
                problem = chat.probe()
        except ConfigError as error:
            problem = str(error)
        yield Check(subject, "error", problem) if problem else Check(subject, "ok", model.name)
    for path in strays(workspace):
        advice = f"name it PHASE.md or PROJECT/PHASE.md, where PHASE is one of {', '.join(PHASES)}"
        yield Check("prompts", "warning", f"{path} is not used; {advice}")
