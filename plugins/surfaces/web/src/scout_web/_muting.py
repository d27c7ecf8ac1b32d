"""Puts a post's author on a dossier's `mute` list, or takes them off it."""

from attrs import evolve

from scout_core import Dossier, Post, Workspace
from scout_editor.api import edit_dossier


def set_muted(workspace: Workspace, project: str, post: Post, *, muted: bool) -> None:
    """The list gets the author's id, which never changes. Their name goes in a comment."""

    def change(dossier: Dossier) -> Dossier:
        if dossier.mutes(post) == muted:
            return dossier
        if muted:
            return evolve(dossier, mute=(*dossier.mute, post.author_id))
        others = (name for name in dossier.mute if not evolve(dossier, mute=(name,)).mutes(post))
        return evolve(dossier, mute=tuple(others))

    comments = {post.author_id: post.author[:60]} if post.author != post.author_id else {}
    edit_dossier(workspace, project, change, comments=comments)
