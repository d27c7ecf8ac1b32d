"""What exports call each field. Names are squashed, so `user.screen_name` is `userscreenname`."""

import re
from functools import lru_cache

from ._rows import folded

FIELDS = (
    "text", "platform", "id", "post_id", "author", "author_id", "created_at", "url", "links",
    "parent_text", "parent_id", "parent_author_id", "thread_id",
)  # fmt: skip


@lru_cache(maxsize=4096)
def squashed(key: str) -> str:
    return "".join(re.findall(r"[^\W_]+", folded(key[:200])))


def _names(spelled: str) -> tuple[str, ...]:
    return tuple(map(squashed, spelled.split()))


BODIES = _names(
    "text note_tweet.text full_text selftext body content raw_content contents message comment "
    "tweet tweet_text post_text comment_text comment_body message_text story_text body_text "
    "body_markdown content_text text_original text_display review_text"
)
VAGUE_BODIES = _names("post question review raw caption description summary")
"""These count only where there is none of the above, since a description may be an author's."""
TITLES = _names("title subject")
COMMENT_BODIES = _names("comment comment_text comment_body")
REPLIES = ("comments", "replies")

# For each field, the best name comes first.
NAMES = {
    "platform": _names("platform"),
    "id": _names("comment_id id_str post_id id tweet_id message_id status_id object_id guid"),
    "author": _names(
        "author user.screen_name user.username user.login author.username author.handle "
        "author.login author.screen_name account.acct screen_name username handle author.name "
        "author.display_name user_profile.name owner.display_name user from by sender poster "
        "login nickname display_name attributed_to"
    ),
    "author_id": _names("author_id user.id_str user_id from_id"),
    "created_at": _names(
        "created_at created_utc datetime timestamp date created created_time created_on "
        "creation_date date_created published_at published pub_date date_published posted_at "
        "post_date tweet_date sent_at time ts"
    ),
    "url": _names("permalink html_url url tweet_url post_url comment_url tweet_link link"),
    "parent_text": _names("parent_text"),
    "parent_id": _names(
        "parent_id in_reply_to_status_id_str in_reply_to_status_id in_reply_to_tweet_id "
        "in_reply_to_id reply_to_message_id parent"
    ),
    "parent_author_id": _names("parent_author_id in_reply_to_user_id_str in_reply_to_user_id"),
    "thread_id": _names("thread_id conversation_id_str conversation_id root_id"),
}

KNOWN = frozenset(BODIES + VAGUE_BODIES + TITLES).union(*NAMES.values(), map(squashed, FIELDS))

MISSING = frozenset({
    "NA", "N/A", "n/a", "#N/A", "<NA>", "NULL", "null", "NaN", "nan", "NaT", "None", "nil", "\\N",
    "undefined", "-", "[deleted]",
})  # fmt: skip
"""What R, SQL, pandas, spreadsheets and Reddit write where there is no value."""
