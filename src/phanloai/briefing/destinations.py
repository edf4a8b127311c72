"""Splitting the addresses of `[deliver]` into one destination per recipient, chat or webhook, and what each is sent."""

import re
from dataclasses import asdict, dataclass, field
from typing import Any
from urllib.parse import parse_qsl

import apprise

from phanloai.briefing import wording
from phanloai.briefing.chat import Markup, chat_message
from phanloai.briefing.content import Briefing
from phanloai.briefing.mail import mail_html
from phanloai.json_text import parse_json, to_json
from phanloai.masking import expand, fingerprint, not_set

CHAT_CHARACTERS = 4_000
"""A message stays short also where the service would take more."""

_RECIPIENTS = {"NotifyEmail": "targets", "NotifyTelegram": "targets", "NotifySlack": "channels"}
_MAIL = frozenset(
    f"Notify{name}"
    for name in (
        "Email",
        "Brevo",
        "Mailgun",
        "Office365",
        "Postmark",
        "Resend",
        "SendGrid",
        "SES",
        "SMTP2Go",
        "SparkPost",
    )
)
_WEBHOOKS = frozenset({"NotifyJSON", "NotifyForm", "NotifyXML"})
_TUNING = frozenset({"cto", "rto", "verify", "retry", "wait", "optional", "overflow", "format", "redirect"})
_PASSWORD = re.compile(r"(://[^/:@]*):[^/@]*@")
_KEY_DIGITS = 16


@dataclass(frozen=True)
class Destination:
    """`key` identifies it even if the list is reordered, and `name` is for display. Neither holds a secret.

    One that cannot be used has a `problem` in place of Apprise's `service`.
    """

    key: str
    name: str
    service: Any = field(default=None, repr=False)
    problem: str | None = None

    def message(self, briefing: Briefing) -> dict[str, Any]:
        """What Apprise's `notify` takes. A webhook's request also gets the whole briefing as JSON."""
        service, kind, title = self.service, type(self.service).__name__, wording.title(briefing)
        if kind in _MAIL and service.resolve_format("html") == "html":
            return {"title": title, "body": mail_html(briefing), "body_format": "html"}
        if kind in _WEBHOOKS:
            content = to_json(asdict(briefing))
            service.payload_extras["briefing"] = parse_json(content) if kind == "NotifyJSON" else content.decode()
        wanted = "text" if kind in _WEBHOOKS else "html" if kind == "NotifyTelegram" else "markdown"
        markup: Markup = service.resolve_format(wanted).value
        title = title if service.title_maxlen >= len(title) else ""
        body = chat_message(briefing, markup, lambda body: _fits(service, title, body, markup), with_title=not title)
        return {"title": title, "body": body, "body_format": markup}


def destinations_of(written: str, number: int, timeout: float) -> list[Destination]:
    """The destinations of one address. `number` is its position in the list, for messages."""
    url, _, missing = expand(written.strip())
    service = None if missing else _service(url, timeout)
    if service is None:
        advice = "Apprise cannot use it. A webhook begins with jsons://, and a password needs percent-encoding"
        problem = f"missing variable ({not_set(missing)})" if missing else f"bad address ({advice})"
        return [_unusable(number, problem)]
    kind = type(service).__name__
    recipients = list(getattr(service, _RECIPIENTS[kind])) if kind in _RECIPIENTS else []
    if kind == "NotifyEmail":  # Apprise would send these a copy of each recipient's mail
        recipients += [(False, address) for address in sorted(service.cc | service.bcc)]
    if not any(recipients):
        return [_whole(service, number)]
    found = [_one_recipient(_service(url, timeout), recipient, number) for recipient in recipients]
    if getattr(service, "invalid_targets", None):
        found.append(_unusable(number, "bad address (one of its recipients is mistyped)"))
    return found


def _unusable(number: int, problem: str) -> Destination:
    return Destination(f"unusable {number}", f"address {number} of [deliver]", problem=problem)


def _service(url: str, timeout: float) -> Any:
    asset = apprise.AppriseAsset(app_id="phanloai", app_desc="phanloai", image_url_mask="")
    try:
        service = apprise.Apprise.instantiate(url, asset)
    except Exception:  # its message may quote the address, with its secrets
        return None
    if service is not None:
        service.socket_connect_timeout = service.socket_read_timeout = timeout
        service.overflow_mode = apprise.OverflowMode.UPSTREAM  # the message is made to fit
    return service


def _whole(service: Any, number: int) -> Destination:
    address, _, query = service.url().partition("?")
    options = sorted(pair for pair in parse_qsl(query) if pair[0] not in _TUNING)
    host = f" at {service.host}" if type(service).__name__ in _WEBHOOKS else ""
    key = fingerprint(repr((_PASSWORD.sub(r"\1@", address), options)), _KEY_DIGITS)
    return Destination(key, f"{service.service_name}{host} (address {number})", service)


def _one_recipient(service: Any, recipient: Any, number: int) -> Destination:
    kind = type(service).__name__
    setattr(service, _RECIPIENTS[kind], [recipient])
    if kind == "NotifyEmail":
        service.cc, service.bcc = set(), set()
        identity = name = recipient[1].lower()
    elif kind == "NotifyTelegram":
        identity, name = recipient, f"Telegram chat …{str(recipient[0])[-4:]} (address {number})"
    else:
        identity, name = (service.url_id(), recipient), f"Slack {recipient} (address {number})"
    return Destination(fingerprint(repr(identity), _KEY_DIGITS), name, service)


def _fits(service: Any, title: str, body: str, markup: Markup) -> bool:
    """Whether a message fits, also after Apprise converts its markup. Chats count bytes or UTF-16 code units."""
    text = title + max(body, service.dialect_convert(body, apprise.NotifyFormat(markup)), key=len)
    size = len(text.encode()) if service.maxlen_in_bytes else len(text.encode("utf-16-le")) // 2
    has_room = not service.body_max_line_count or body.count("\n") < service.body_max_line_count
    return has_room and size + service.overflow_buffer <= min(service.body_maxlen, CHAT_CHARACTERS)
