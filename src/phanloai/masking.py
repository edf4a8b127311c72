"""Secrets in addresses: taking them from the environment, and masking them wherever an address is shown or stored.

A mask, such as `HIDDEN_3fa2c1`, ends in a few digits of the secret's hash, so that addresses which differ only in
their tokens stay apart. Masking a masked address changes nothing.
"""

import hashlib
import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from typing import NamedTuple
from urllib.parse import quote, unquote

_VARIABLE = re.compile(r"\$\{([^{}]*)\}")
_BEFORE_PASSWORD = re.compile(r"://[^/@]*:$")
_MASK = re.compile(r"HIDDEN_[0-9a-f]{6}")
_ADDRESS = re.compile(r"(?:[^/?]*//)?(?:(?P<login>[^/?]*)@)?[^/?]*(?P<path>[^?]*)\??(?P<query>.*)", re.DOTALL)
_SEGMENT = re.compile(r"(?:^|(?<=[/;]))(?P<name>[\w-]+=(?=[^=]))?(?P<value>[^/;]+?)(?:\.[a-z]{2,4})?(?=[/;]|$)")
_PARAMETER = re.compile(r"(?P<name>[^&=]*=(?=[^=&]))?(?P<value>[^&]+)")
_SECRET_NAME = re.compile(
    r"token|secret|passw|credential|signature|session|licen[cs]e|mat.?khau|auth(?!or)|api.?key"
    r"|(?:key|pass|pwd|sig|jwt)s?=?$|^(?:pw|pin)=$",
    re.IGNORECASE,
)
_VAGUE_NAME = re.compile(r"(?:hash|code|access)s?=$|^(?:k|t|sid|tk|uid)=$", re.IGNORECASE)
_PUBLIC_NAME = re.compile(r"(?:q|query|search|keywords?|tags?|topic|section|zone|cat\w*|channel\w*)=", re.IGNORECASE)
_BEFORE_SECRET = re.compile(r"/(?:token|secret|key|api.?key|auth|private)/$", re.IGNORECASE)
_READABLE = re.compile(
    r"\d{0,4}[a-z]{0,23}(?:[A-Z](?:[a-z]{2,12}|[aeiouy]))*(?:\d{1,7}h?)?|[A-Z]{2,7}\d{0,2}|\w{1,5}|.*[^\0-\x7f].*"
)
"""A word, a number, or words run together, as in `thethao`, `TinMoi`, `rss2` and `24h`."""
_UNREADABLE = re.compile(r"[b-df-hj-np-tv-xz]{6}|(?:secret|token|passw)\w{3}|\w{3}(?:secret|token)", re.IGNORECASE)
_SHORTEST_TOKEN = 6


class Expanded(NamedTuple):
    """An address with its variables filled in, their `values`, and the names of those that are `missing`."""

    address: str
    values: tuple[str, ...]
    missing: tuple[str, ...]


def expand(written: str) -> Expanded:
    """Replace each `${NAME}` by that environment variable, percent-encoded where it is a password or a parameter."""
    values = {name: os.environ.get(name, "").strip() for name in _VARIABLE.findall(written)}

    def fill(variable: re.Match[str]) -> str:
        before, after, value = written[: variable.start()], written[variable.end() :], values[variable[1]]
        is_one_part = before.endswith("=") or (_BEFORE_PASSWORD.search(before) and after.startswith("@"))
        return (quote(value, safe="", errors="surrogateescape") if is_one_part else value) or variable[0]

    missing = tuple(name if name.isidentifier() else "${…}" for name, value in values.items() if not value)
    return Expanded(_VARIABLE.sub(fill, written), tuple(filter(None, values.values())), missing)


def not_set(missing: Iterable[str]) -> str:
    return f"set {', '.join(missing)} in the environment that starts phanloai"


def fingerprint(text: str, digits: int = 6) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:digits]


def mask(address: str, known: Collection[str] = ()) -> str:
    """A web address without its login, its `known` secrets, and whatever is named or looks like a token."""
    for secret in reversed(list(_secrets_in(address, known))):
        address = address[: secret.start] + secret.mask + address[secret.end :]
    return address


def mask_message(message: str) -> str:
    """A message that may quote what a user typed, without tokens and without anything after a scheme."""
    message = re.sub(r"""(?<=://)(?!…)[^\s'"]+""", "…", message)
    return re.sub(r"[A-Za-z0-9]{8,}", lambda word: "…" if _looks_random(word[0]) else word[0], message)


class Secrets:
    """The secrets of some `addresses`, to hide them in other texts."""

    def __init__(self, addresses: Iterable[str], known: Collection[str] = ()) -> None:
        every: dict[str, str] = {}
        certain: dict[str, str] = {}
        for address in addresses:
            for secret in _secrets_in(address, known):
                written = address[secret.start : secret.end]
                values = {written, unquote(written), quote(unquote(written), safe="")}
                masks = {context + value: context + secret.mask for context in secret.contexts for value in values}
                every |= masks | {address: mask(address, known)}
                certain |= masks if secret.is_certain else {}
        self._every, self._certain = _replacer(every), _replacer(certain)

    def hide(self, message: str) -> str:
        """Hide every secret that `mask` would hide."""
        return self._every(message)

    def hide_in_article(self, text: str) -> str:
        """For an article's link or text. What only looks like a token stays: it may be a public id in the link."""
        return self._certain(text)

    def hide_in_key(self, key: str) -> str:
        """A key is made from a link, or from a feed's address, a space and a guid."""
        feed, space, guid = key.partition(" ") if key.startswith(("http://", "https://")) else ("", "", key)
        return self.hide(feed) + space + self.hide_in_article(guid)


def _replacer(masks: dict[str, str]) -> Callable[[str], str]:
    """It replaces only whole values and whole names of parameters: `t=1` is not in `cat=1`, nor in `t=12`."""
    longest_first = sorted(masks, key=len, reverse=True)
    choices = "|".join(("(?<![a-z])" if re.match(r"[\w-]+=", one) else "") + re.escape(one) for one in longest_first)
    return partial(re.compile(f"(?:{choices})(?![A-Za-z0-9])").sub, lambda found: masks[found[0]]) if masks else str


class _Secret(NamedTuple):
    """A place in an address. In other texts it counts as a secret after one of the `contexts`, such as `token=`."""

    start: int
    end: int
    mask: str
    contexts: tuple[str, ...]
    is_certain: bool


def _secrets_in(address: str, known: Collection[str]) -> Iterator[_Secret]:
    parts = _ADDRESS.fullmatch(address)
    assert parts  # each of its parts may be empty
    if (login := parts["login"]) and not _MASK.fullmatch(login):
        user = login.partition(":")[0]  # a hash of the password would help to guess it
        yield _Secret(*parts.span("login"), f"HIDDEN_{fingerprint(user)}", ("//",), True)
    for pattern, place in ((_SEGMENT, "path"), (_PARAMETER, "query")):
        for part in pattern.finditer(address, *parts.span(place)):
            value, name = unquote(part["value"]), part["name"] or ""
            folder = _BEFORE_SECRET.search(address, parts.start("path"), part.start()) if place == "path" else None
            is_named = _SECRET_NAME.search(name) or (folder and value not in ("rss", "feed", "atom"))
            is_secret = is_named or any(one in unquote(part[0]) for one in known)
            is_likely = _VAGUE_NAME.search(name) or any(value in one and re.search("[/=]", one) for one in known)
            is_random = _looks_random(value) and not _PUBLIC_NAME.fullmatch(name)
            if (is_secret or is_likely or is_random) and not (_MASK.fullmatch(value) or _is_unset(value)):
                is_certain = bool(is_secret or (is_likely and is_random))
                contexts = _contexts(name or (folder[0] if folder else ""), is_random, is_certain)
                yield _Secret(*part.span("value"), f"HIDDEN_{fingerprint(value)}", contexts, is_certain)


def _contexts(own: str, is_random: bool, is_certain: bool) -> tuple[str, ...]:
    """A plain word is a secret only in its `own` place. What merely looks like one is left alone in prose."""
    if not is_random:
        return (own,) if own else ()
    return ("",) if is_certain else ("/", "=", "?", "&", "%2F", "%3D")


def _is_unset(value: str) -> bool:
    return bool(re.fullmatch(r"\$\{[A-Z][A-Z0-9_]*\}", value))


def _looks_random(value: str) -> bool:
    pieces = re.split(r"[\W_]+", value)
    is_readable = all(map(_READABLE.fullmatch, pieces)) and not _UNREADABLE.search(value)
    return len(value) >= _SHORTEST_TOKEN and not is_readable
