"""Posts from Bluesky's records and views.

Anyone can write any JSON into a record. So only what Scout needs is read, and a part that has the
wrong shape, or a type that is new, is left out without costing the post.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from attrs import evolve

from scout_core import Batch, Post

PLATFORM = "bluesky"
COLLECTION = "app.bsky.feed.post"

_LONGEST_CAPTIONS = 20_000


def dig(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text_at(value: Any, *keys: str) -> str:
    return found if isinstance(found := dig(value, *keys), str) else ""


def list_at(value: Any, *keys: str) -> list[Any]:
    return found if isinstance(found := dig(value, *keys), list) else []


def time_at(value: Any, *keys: str) -> datetime | None:
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(text_at(value, *keys))
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    return None


def text_of(record: Any) -> str:
    """Its own words, and then those of its link card and its alt text."""
    text = text_at(record, "text")
    if not (media := _media(record)):
        return text
    card = (text_at(media, "external", key) for key in ("title", "description"))
    pictures = [media, *list_at(media, "images"), *list_at(media, "items")]
    captions = filter(None, [*card, *(text_at(each, "alt") for each in pictures)])
    added = "\n".join(each for each in dict.fromkeys(captions) if each not in text)
    return "\n\n".join(filter(None, [text, added[:_LONGEST_CAPTIONS]]))


def links_of(record: Mapping[str, Any]) -> list[str]:
    """Whole addresses, which the text may cut short. A facet's offsets are never needed."""
    links = [text_at(_media(record), "external", "uri")] if "embed" in record else []
    for facet in list_at(record, "facets"):
        links += (text_at(feature, "uri") for feature in list_at(facet, "features"))
    return [link for link in links if link]


def _media(record: Any) -> Any:
    return dig(record, "embed", "media") or dig(record, "embed")


def _author_of(uri: str) -> str:
    return uri.removeprefix("at://").partition("/")[0]


def root_of(record: Any) -> str:
    """The post that began a reply's thread."""
    return text_at(record, "reply", "root", "uri")


def thread_views(root: Any) -> Iterator[Any]:
    """Every post above and below the root. A node that is blocked or not found holds none."""
    nodes = [root]
    for node in nodes:
        if view := dig(node, "post"):
            yield view
            nodes += [dig(node, "parent"), *list_at(node, "replies")]


def post_from_record(uri: str, record: Any) -> Post:
    """Its parent is the post that it replies to or, failing that, the one that it quotes."""
    if not uri.startswith("at://") or not isinstance(dig(record, "text"), str):
        raise ValueError("not a post: it lacks an at:// address, or a record with text")
    parent = (
        text_at(record, "reply", "parent", "uri")
        or text_at(record, "embed", "record", "uri")
        or text_at(record, "embed", "record", "record", "uri")
    )
    parent = parent if f"/{COLLECTION}/" in parent else ""  # Feeds and lists can be quoted too.
    return Post(
        platform=PLATFORM,
        id=uri,
        author_id=_author_of(uri),
        text=text_of(record),
        created_at=time_at(record, "createdAt"),
        url=f"https://bsky.app/profile/{_author_of(uri)}/post/{uri.rpartition('/')[2]}",
        links=tuple(dict.fromkeys(links_of(record))),
        thread_id=root_of(record) or uri,
        parent_id=parent,
        parent_author_id=_author_of(parent),
    )


def handle_of(profile: Any) -> str:
    """Empty if Bluesky could not verify it, and so shows one that all such accounts share."""
    return "" if (handle := text_at(profile, "handle")) == "handle.invalid" else handle


def is_labelled(view: Any, labels: Collection[str]) -> bool:
    applied = (label for label in list_at(view, "labels") if not dig(label, "neg"))
    return any(text_at(label, "val") in labels for label in applied)


def batch_from_views(
    views: Iterable[Any], skip_labels: Collection[str], context: Iterable[Any] = ()
) -> Batch:
    """A parent's text is taken from among the views and the `context`, where it is there."""
    views = list(views)
    texts = texts_by_uri([*context, *views])
    posts, skipped = [], []
    for number, view in enumerate(views, 1):
        if is_labelled(view, skip_labels) or is_labelled(dig(view, "author"), skip_labels):
            continue
        try:
            post = post_from_record(text_at(view, "uri"), dig(view, "record"))
            author, parent_text = handle_of(dig(view, "author")), texts.get(post.parent_id, "")
            posts.append(evolve(post, author=author, parent_text=parent_text))
        except ValueError as error:
            skipped.append(f"Bluesky post {number} of {len(views)}: {error}")
    passed_over = len(views) - len(posts) - len(skipped)
    return Batch(tuple(posts), passed_over=passed_over, skipped=tuple(skipped))


def texts_by_uri(views: Iterable[Any]) -> dict[str, str]:
    """The text of each post, and of each that they quote."""
    texts = {}
    for view in views:
        quoted = dig(view, "embed", "record", "record") or dig(view, "embed", "record")
        texts[text_at(quoted, "uri")] = text_of(dig(quoted, "value"))
        texts[text_at(view, "uri")] = text_of(dig(view, "record"))
    return {uri: text for uri, text in texts.items() if uri and text}
