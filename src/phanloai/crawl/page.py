"""Fetching an article's page, and detecting error, section and landing pages at its address."""

import re
from typing import NamedTuple
from urllib.parse import urlsplit

from phanloai.crawl.body import decode_markup
from phanloai.crawl.client import Client
from phanloai.crawl.connection import Response
from phanloai.crawl.failure import Failure, cut_short, replaced
from phanloai.crawl.metadata import Metadata, read_metadata
from phanloai.crawl.urls import article_key, without_tracking
from phanloai.errors import InputError
from phanloai.limits import PAGE_BYTES
from phanloai.sources.html import Kind, Page, read_page
from phanloai.sources.html_blocks import Element, parse
from phanloai.sources.html_titles import is_about, is_sentence, is_short, share_of_words
from phanloai.text.spelling import strip_diacritics

_HOME_OR_NOT_FOUND = re.compile(
    r"/(?:(?:index|default|home|trang-chu)(?:\.\w+)?)?|.*/(?:404|410|(?:page-?)?not-?found)(?:\.\w+|/)?"
)
_SHARE_IN_ADDRESS = 0.7
_LONGEST_NOTICE = 300
_NOT_ARTICLES = {Kind.SECTION: "section page", Kind.NOT_FOUND: "gone", Kind.CHALLENGE: "script challenge"}


class FetchedPage(NamedTuple):
    """`moved_to` is the address after redirects, if that has a different `article_key`."""

    page: Page
    moved_to: str | None
    metadata: Metadata = Metadata()


def fetch_page(
    client: Client, url: str, trusted: bool, title: str, summary: str = "", *, with_metadata: bool = False
) -> FetchedPage:
    """The article at `url`, checked against the feed's `title` and `summary`. Raises Failure for any other page."""
    response = client.get(url, PAGE_BYTES, trusted=trusted)
    moved = article_key(response.url) != article_key(url)
    final = urlsplit(without_tracking(response.url))
    if moved and _HOME_OR_NOT_FOUND.fullmatch(final.path.lower()) and not (final.path == "/" and final.query):
        raise Failure("gone", f"redirected to {final.path}")
    content_type = response.headers.get("content-type", "text/html").lower()
    if content_type.startswith(("image/", "audio/", "video/", "application/pdf", "application/json")):
        raise Failure("not a web page", content_type)
    framed = "content-length" in response.headers or "transfer-encoding" in response.headers
    if not response.body or (not framed and _lacks_its_end(response.body.lower())):
        raise cut_short("the page has no end")
    try:
        page = read_page(response.body, response.charset, title)
    except InputError as error:
        raise Failure("not a web page", str(error)) from error
    if page.kind is not Kind.ARTICLE:
        detail = f"the page is {page.kind}" if page.kind is Kind.NOT_FOUND else ""
        raise Failure(_NOT_ARTICLES[page.kind], detail, transient=page.kind is not Kind.NOT_FOUND)
    fetched = FetchedPage(page, final.geturl() if moved else None)
    if _is_another_page(fetched, url, title) and not _has_summary(page, summary):
        raise replaced()
    return fetched._replace(metadata=read_metadata(parse_page(response))) if with_metadata else fetched


def parse_page(response: Response) -> Element:
    """Raises InputError past the limits on HTML."""
    return parse(decode_markup(response.body, response.charset))


def is_notice(fetched: FetchedPage, url: str) -> bool:
    """Whether a page that no feed lists may be a maintenance or error notice: short, with no sign of an article."""
    page = fetched.page
    vouched = page.declared or fetched.metadata.published or _spells_out(url, page.title)
    return not (page.title and (vouched or len(page.body) >= _LONGEST_NOTICE))


def _is_another_page(fetched: FetchedPage, url: str, title: str) -> bool:
    """Whether a page has nothing to do with the feed's `title`: an error, landing or maintenance page in any wording.

    A title of a few words is too little to refuse a page that has a full headline.
    """
    page, moved = fetched.page, fetched.moved_to is not None
    if not title or page.known or _spells_out(url, page.title):
        return False
    if not moved and page.body and (page.declared or (is_short(title) and is_sentence(page.title))):
        return False
    body = "" if moved and not page.declared else page.body
    return not is_about(title, f"{page.title} {page.lead} {body}")


def _has_summary(page: Page, summary: str) -> bool:
    """A headline may be rewritten from scratch while the lead stays."""
    return not is_short(summary) and page.lead.startswith(summary.rstrip(".… "))


def _spells_out(url: str, headline: str) -> bool:
    """Whether the address was made from this headline, however the feed words it."""
    return not is_short(headline) and share_of_words(strip_diacritics(headline), urlsplit(url).path) > _SHARE_IN_ADDRESS


def _lacks_its_end(page: bytes) -> bool:
    return b"<body" in page and b"</body" not in page and b"</html" not in page
