"""Reads a file through the source itself, without judging what it holds."""

from attrs import frozen

from scout_core import Fetch, SourceSettings, kinds


@frozen
class Read:
    posts: list
    skipped: list
    passed_over: int

    @property
    def texts(self):
        return [post.text for post in self.posts]


def batches(workspace, path, **request):
    source = workspace.build(kinds.SOURCE, "file", SourceSettings(plugin="file", url=str(path)))
    return source.fetch(Fetch(**{"dossiers": [], "since": workspace.now(), **request}))


def read(workspace, content, name="posts.txt", **request):
    path = workspace.root / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    found = list(batches(workspace, path, **request))
    return Read(
        [post for batch in found for post in batch.posts],
        [message.removeprefix(f"{path}, ") for batch in found for message in batch.skipped],
        sum(batch.passed_over for batch in found),
    )
