"""The hits that a post was read with. They are found again, as a verdict quotes no other post."""

from textwrap import shorten

from scout_core import Evaluation, ScoutError, Section, Workspace, kinds, plural

from . import EMBEDDER
from ._profiles import Profiles, are_relevant

_SHOWN = 3


def sections(workspace: Workspace, evaluation: Evaluation) -> list[Section]:
    if evaluation.erased or not evaluation.keywords:
        return []
    if not (
        profile := Profiles(workspace).pinned(
            evaluation.project, evaluation.verdicts[0].pins.values()
        )
    ).hits:
        return []
    from ._reader import Reader  # Only this needs numpy.

    dossier, post = evaluation.dossier, evaluation.post
    lines = [("compared with", f"{plural(len(profile.hits), 'keyword hit')} of this project")]
    matcher = workspace.build(kinds.MATCHER, workspace.config.matcher, [dossier])
    try:
        reader = Reader(dossier, workspace.get(EMBEDDER, "embedding"), matcher, profile)
        nearest = reader.nearest(reader.case(post, evaluation.post_key))[:_SHOWN]
    except ScoutError as error:
        return [Section("Posts most like it", [*lines, ("cannot be shown", str(error))])]
    for hit, relevant in zip(nearest, are_relevant(workspace, nearest), strict=True):
        outcome = {True: "kept", False: "dropped", None: "not judged"}[relevant]
        lines.append((outcome, shorten(hit.post.text, 100, placeholder=" ...")))
    return [Section("Posts most like it", lines)] if nearest else []
