from scout_core import Dossier, Workspace

from ._entries import FindKeywords


def keyword_finder(workspace: Workspace, dossier: Dossier) -> FindKeywords:
    return lambda text: ()
