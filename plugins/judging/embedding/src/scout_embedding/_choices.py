"""Records that someone keeps or drops a group of hits. No post is graded by that."""

from collections.abc import Sequence
from typing import Literal

from scout_core import Candidate, Dossier, ScoutError, Workspace
from scout_store_sql.api import sql_store

from ._groups import Group
from ._profile import Hit, in_order, text_hash
from ._sense_tables import SenseChoices

type Action = Literal["keep", "drop", "undo"]

_SAMPLES = 48


def choose(
    workspace: Workspace,
    dossier: Dossier,
    groups: Sequence[Group],
    group_id: str,
    action: Action,
    actor: str,
) -> Group:
    """Record a choice about one of the project's groups, which the next scan or rescore applies."""
    if not (group := next((each for each in groups if each.id == group_id.lower()), None)):
        raise ScoutError(
            f"{dossier.project} has no group {group_id!r}. Groups change as hits arrive, "
            "so look at them again."
        )
    if action == "undo" and not group.choice:
        raise ScoutError(f"nobody has kept or dropped the group {group.id}")
    others = (each for each in groups if each.keyword == group.keyword and each is not group)
    sides = [in_order(group.hits), in_order(hit for each in others for hit in each.hits)]
    sides = [[], []] if action == "undo" else sides
    samples = [_stored(side[:_SAMPLES]) for side in sides]  # The order of hashes is a random one.
    store = sql_store(workspace)
    with store.transaction():
        store.keep([each.post_key for side in samples for each in side])
        store.db.insert(
            SenseChoices,
            project=dossier.project,
            group_id=group.id,
            action=action,
            keyword=group.keyword,
            members=[[text_hash(hit.post) for hit in side] for side in sides],
            samples=[[[each.id, each.revision_id] for each in side] for side in samples],
            actor=actor,
            at=workspace.now(),
        )
    return group


def _stored(hits: Sequence[Hit]) -> list[Candidate]:
    return [hit.candidate for hit in hits if hit.candidate]
