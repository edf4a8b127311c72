"""Addresses of articles: one spelling to request, and one key for all the addresses of the same article."""

import re
from urllib.parse import SplitResult, quote, unquote, urljoin, urlsplit, urlunsplit

from phanloai.crawl.failure import Failure
from phanloai.limits import URL_CHARACTERS

_DEFAULT_PORTS = {"http": 80, "https": 443}
_HOST = re.compile(r"[a-z0-9_.-]+|[0-9a-f:.]+")
_UNQUOTED = "%/:=&?~+!$,;'@()*[]"
_TRACKING = re.compile(
    r"(?:utm|itm|mtm|pk|vn|mc|at|zarsrc)_\w*|\w*clid|gidzl|zarsrc|igshid|_ga|_gl|ref|ref_src|referrer|cmpid|ocid|gbraid",
    re.IGNORECASE,
)
_EDITION = re.compile(r"^(?:www|m|amp|mobile)\.(?=.+\.)")
_SITE = re.compile(r"[^.]+\.(?:(?:com?|net|org|gov|edu|ac|info|biz)\.[a-z]{2}|[a-z][\w-]+)$")
_NUMBERED = re.compile(r"(?P<folder>.*/)[^/]*-(?P<id>(?P<number>(?:[a-z]{1,4}|c\d+a)?\d{5,})(?:\.[a-z]{2,5})?)")
_DAY, _MONTH, _YEAR = r"(?:0[1-9]|[12]\d|3[01])", r"(?:0[1-9]|1[0-2])", r"[23]\d"
_DATE_OR_AMOUNT = re.compile(
    rf"(?:20)?{_YEAR}{_MONTH}{_DAY}|20{_YEAR}{_MONTH}|{_DAY}{_MONTH}{_YEAR}"
    rf"|(?:{_DAY}|[1-9])?(?:{_MONTH}|[1-9])20{_YEAR}|\d{{1,3}}000(?:000)?"
)


def clean_url(link: str, base: str = "") -> str:
    """An absolute http or https address in ASCII, without its fragment. Raises Failure for any other link."""
    try:
        parts = urlsplit(urljoin(base, link.strip()))
        if parts.scheme not in _DEFAULT_PORTS:
            raise Failure("bad link", f"not http or https: {link}")
        host = (parts.hostname or "").encode("idna").decode().lower().rstrip(".")
        if not _HOST.fullmatch(host) or parts.username is not None or len(link) > URL_CHARACTERS:
            raise ValueError(link)
        port = "" if parts.port in (None, _DEFAULT_PORTS[parts.scheme]) else f":{parts.port}"
        path, query = quote(parts.path or "/", _UNQUOTED), quote(parts.query, _UNQUOTED)
    except ValueError as error:
        raise Failure("bad link", link) from error
    return urlunsplit((parts.scheme, (f"[{host}]" if ":" in host else host) + port, path, query, ""))


def without_tracking(url: str) -> str:
    parts = urlsplit(url)
    return urlunsplit(parts._replace(query="&".join(_parameters(parts)))) if parts.query else url


def article_key(url: str) -> str:
    """What stays the same when the scheme, the tracking parameters or the slug before an article's number change.

    Short numbers are told apart by their folder too. A slug that merely ends in a date or an amount has no number.
    """
    parts = urlsplit(url)
    path = unquote(parts.path).rstrip("/")
    numbered = _NUMBERED.fullmatch(path[-400:])
    if numbered and not _DATE_OR_AMOUNT.fullmatch(numbered["number"]):
        path = f"{numbered['folder'] if len(numbered['number']) < 7 else '/'}*{numbered['id']}"
    query = "&".join(sorted(_parameters(parts)))
    return _EDITION.sub("", parts.netloc) + path + (f"?{query}" if query else "")


def outlet_of(url: str) -> str:
    """The site's own domain: `vnexpress.net` for `video.vnexpress.net`. A numeric host keeps its port."""
    parts = urlsplit(url)
    site = _SITE.search(parts.hostname or "")
    return site[0] if site else parts.netloc


def host_of(url: str) -> str:
    return urlsplit(url).hostname or ""


def _parameters(parts: SplitResult) -> list[str]:
    return [pair for pair in parts.query.split("&") if pair and not _TRACKING.fullmatch(pair.partition("=")[0])]
