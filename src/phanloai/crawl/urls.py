"""Addresses of articles: one spelling to request, and one key for all the addresses of the same article."""

import re
from enum import Enum, auto
from urllib.parse import SplitResult, quote, unquote, urljoin, urlsplit, urlunsplit

from phanloai.crawl.failure import Failure
from phanloai.limits import URL_CHARACTERS

_DEFAULT_PORTS = {"http": 80, "https": 443}
_HOST = re.compile(r"[a-z0-9_.-]+|[0-9a-f:.]+")
_UNQUOTED = "%/:=&?~+!$,;'@()*[]"
_TRACKING = re.compile(
    r"(?:utm|itm|mtm|pk|vn|mc|at|zarsrc)_\w*|\w*clid|gidzl|zarsrc|igshid|_ga|_gl|ref|ref_src|referrer|cmpid|ocid|gbraid"
    r"|phpsessid|jsessionid",
    re.IGNORECASE,
)
_EDITION = re.compile(r"^(?:www|m|amp|mobile)\.(?=.+\.)")
_SITE = re.compile(r"[^.]+\.(?:(?:com?|net|org|gov|edu|ac|info|biz)\.[a-z]{2}|[a-z][\w-]+)$")
_NUMBERED = re.compile(r"(?P<folder>.*/)[^/]*-(?P<id>(?P<number>(?:[a-z]{1,4}|c\d+a)?\d{5,})(?:\.[a-z]{2,5})?)")
_DAY, _MONTH, _YEAR = r"(?:0[1-9]|[12]\d|3[01])", r"(?:0[1-9]|1[0-2])", r"[23]\d"
_DATE_OR_AMOUNT = re.compile(
    rf"(?:20)?{_YEAR}{_MONTH}{_DAY}|20{_YEAR}{_MONTH}|{_DAY}{_MONTH}{_YEAR}"
    rf"|(?:{_DAY}|[1-9])?(?:{_MONTH}|[1-9])20{_YEAR}|\d{{1,3}}000(?:000)?|1[89]00\d{{4}}"
)
_FIGURE = re.compile(r"-\d{5}$|\b(?:iso|iec|tcvn)-\d{5}\.\w+$")
_OFTEN_REPEATED = re.compile(r"\*(?:\d{5,6}|\d+00)(?:\.\w+)?$|[ =](?:.*\D)?\d{1,3}$")
_LOGIN = re.compile(r"(?P<scheme>[a-z]+://)(?P<login>[^/?#]*)@", re.IGNORECASE)
_SESSION = re.compile(r";jsessionid=[^/]*", re.IGNORECASE)


def clean_url(link: str, base: str = "") -> str:
    """An absolute http or https address in ASCII. Raises Failure for any other link.

    The fragment is dropped, unless it is the route of a single-page site, as in `#/tin/1`.
    """
    try:
        parts = urlsplit(urljoin(base, link.strip()))
        if parts.scheme not in _DEFAULT_PORTS:
            raise Failure("bad link", f"not http or https: {link}")
        host = (parts.hostname or "").encode("idna").decode().lower().rstrip(".")
        if not _HOST.fullmatch(host) or parts.username is not None or len(link) > URL_CHARACTERS:
            raise ValueError(link)
        port = "" if parts.port in (None, _DEFAULT_PORTS[parts.scheme]) else f":{parts.port}"
        path, query = quote(parts.path or "/", _UNQUOTED), quote(parts.query, _UNQUOTED)
        route = quote(parts.fragment, _UNQUOTED) if parts.fragment.startswith(("/", "!/")) else ""
    except ValueError as error:
        raise Failure("bad link", link) from error
    return urlunsplit((parts.scheme, (f"[{host}]" if ":" in host else host) + port, path, query, route))


def split_login(url: str) -> tuple[str, str]:
    """The address without its `user:password`, and that login."""
    found = _LOGIN.match(url)
    return (found["scheme"] + url[found.end() :], found["login"]) if found else (url, "")


def has_variable(url: str) -> bool:
    """Whether `${NAME}` is still in an address, which then may not be a valid one."""
    return "${" in url


def escape_variables(url: str) -> str:
    """For an address that someone else wrote: it must not read the user's environment variables."""
    return url.replace("${", "$%7B")


def without_tracking(url: str) -> str:
    parts = urlsplit(url)
    return urlunsplit(parts._replace(query="&".join(_parameters(parts)))) if parts.query else url


def article_key(url: str) -> str:
    """What stays the same when the scheme, the tracking parameters or the slug before an article's number change.

    Short numbers are told apart by their folder too. A slug that merely ends in a date, an amount, a hotline or
    a standard has no number, nor has one that ends in five bare digits, as a price does.
    """
    parts = urlsplit(url)
    path = _SESSION.sub("", unquote(parts.path)).rstrip("/")
    numbered = _NUMBERED.fullmatch(path[-400:])
    if numbered and not (_DATE_OR_AMOUNT.fullmatch(numbered["number"]) or _FIGURE.search(path[-400:])):
        path = f"{numbered['folder'] if len(numbered['number']) < 7 else '/'}*{numbered['id']}"
    query = "&".join(sorted(_parameters(parts)))
    route = f"#{parts.fragment}" if parts.fragment.strip("!/") else ""
    return _EDITION.sub("", parts.netloc) + path + (f"?{query}" if query else "") + route


class KeyKind(Enum):
    """How strongly a shared key suggests that two items are one article."""

    NUMBERED = auto()
    """An address with a long article number."""
    PLAIN = auto()
    """Any other address or guid. An outlet may put each day's article there."""
    WEAK = auto()
    """Unrelated articles often share it: a short or round number in a slug, or a guid like `item-0`."""


def kind_of_key(key: str) -> KeyKind:
    if _OFTEN_REPEATED.search(key[-400:]):
        return KeyKind.WEAK
    return KeyKind.NUMBERED if "/*" in key and " " not in key else KeyKind.PLAIN


def distinct_key(url: str) -> str:
    """`article_key` or, where unrelated articles may share that, a key with the whole slug."""
    key = article_key(url)
    return f"{key} {urlsplit(url).path.rstrip('/')}/" if kind_of_key(key) is KeyKind.WEAK else key


def feed_key(url: str) -> str:
    """The same for two addresses of a feed that differ only in the scheme, `www.` or a last slash."""
    parts = urlsplit(url)
    return f"{parts.netloc.removeprefix('www.')}{parts.path.rstrip('/')}?{parts.query}"


def home_of(url: str) -> str:
    return urljoin(split_login(url)[0], "/")


def outlet_of(url: str) -> str:
    """The site's own domain: `vnexpress.net` for `video.vnexpress.net`. A numeric host keeps its port."""
    parts = urlsplit(url)
    site = _SITE.search(parts.hostname or "")
    return site[0] if site else parts.netloc


def host_of(url: str) -> str:
    return urlsplit(url).hostname or ""


def _parameters(parts: SplitResult) -> list[str]:
    return [pair for pair in parts.query.split("&") if pair and not _TRACKING.fullmatch(pair.partition("=")[0])]
