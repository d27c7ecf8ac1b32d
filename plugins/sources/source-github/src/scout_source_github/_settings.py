"""The source's keys in `scout.yaml`, and the platform's limits."""

import re

from attrs import Factory, field, frozen, validators

from scout_core import Platform, SourceSettings, Workspace

_NAME = re.compile(
    r"(?:https?://[^/]+/|github\.com/|git@[^:]+:|@)?([\w-]+(?:/[\w.-]+?)?)(?:\.git)?(?:/.*)?",
    re.ASCII,
)


def _names(given: tuple[str, ...]) -> tuple[str, ...]:
    """Takes a link to a repository, or into it, as well as its name."""
    names = []
    for each in given:
        if not (found := _NAME.fullmatch(each.strip())) or found[1].endswith("/.."):
            raise ValueError(f"{each!r} is not a repository; write OWNER/NAME, or paste its link")
        names.append(found[1].lower())
    return tuple(dict.fromkeys(names))


@frozen(kw_only=True)
class Settings(SourceSettings):
    url: str = field(default="", metadata={"help": "A GitHub Enterprise Server's API."})
    token_env: str = field(
        default="",
        metadata={"help": "The environment variable that holds a token, if you use one."},
    )
    search: bool = field(
        default=True, metadata={"help": "Search all public repositories for each keyword."}
    )
    pull_requests: bool = field(default=True, metadata={"help": "Read pull requests too."})
    repos: tuple[str, ...] = field(
        default=(),
        converter=_names,
        metadata={"help": "A repository whose issues and comments to read, as OWNER/NAME."},
    )
    exclude_repos: tuple[str, ...] = field(
        default=(),
        converter=_names,
        metadata={"help": "A repository, or a whole owner, to leave out of the search."},
    )
    prefilter: bool = field(
        default=Factory(lambda self: not self.repos, takes_self=True),
        metadata={"help": "Keep only the posts that have a keyword. On, unless there are repos."},
    )
    interval_seconds: float = field(default=900, validator=validators.gt(0))
    follow_requests: int = field(
        default=Factory(lambda self: 200 if self.token_env else 8, takes_self=True),
        validator=validators.ge(0),
        metadata={"help": "Requests a poll for following threads: 8, or 200 with a token."},
    )
    overlap_minutes: float = field(
        default=180,
        validator=validators.ge(0),
        metadata={"help": "How far each search reads back, for items that are indexed late."},
    )

    def __attrs_post_init__(self) -> None:
        if owners := [name for name in self.repos if "/" not in name]:
            raise ValueError(f"repos: {owners[0]!r} names no repository; write OWNER/NAME")
        if not (self.search or self.repos):
            raise ValueError("with search off, there is nothing to read; list some repos")


def platform(_: Workspace) -> Platform:
    return Platform("github", 65_536)
