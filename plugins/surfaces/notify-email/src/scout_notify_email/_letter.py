"""Writes the email, as text and as HTML. No header has anything of a post in it."""

from email.message import EmailMessage
from email.policy import SMTP

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from scout_digest.api import wording
from scout_notify.api import Message, byline, clip, fitting, footnote, shown

from ._settings import EmailSettings

_SUBJECT_ROOM = 200
_ROOM_FOR_POSTS = 70_000  # Gmail hides what follows the first 100 kB or so.
_SEVEN_BIT = SMTP.clone(cte_type="7bit")
_TEMPLATES = Environment(
    loader=PackageLoader("scout_notify_email"),
    autoescape=select_autoescape(),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals.update(wording=wording, byline=byline, footnote=footnote, shown=shown)


def letter(message: Message, settings: EmailSettings) -> EmailMessage:
    card = _TEMPLATES.get_template("card.html")
    every = (card.render(project=project, entry=entry) for project, entry in message.entries)
    cards = fitting(every, lambda html: len(html.encode()), room=_ROOM_FOR_POSTS)
    parts = {"message": message, "cards": cards, "rest": message.rest(len(cards))}

    mail = EmailMessage(_SEVEN_BIT)
    mail["Subject"] = f"[Scout] {clip(message.subject, _SUBJECT_ROOM)}"
    mail["From"] = settings.origin
    mail["To"] = settings.recipients
    mail["Date"] = message.created_at
    mail["Message-ID"] = f"<{message.id}@{settings.origin.domain}>"
    mail["Auto-Submitted"] = "auto-generated"  # So that nobody's out-of-office answers it.
    mail.set_content(_TEMPLATES.get_template("letter.txt").render(parts))
    mail.add_alternative(_TEMPLATES.get_template("letter.html").render(parts), subtype="html")
    return mail
