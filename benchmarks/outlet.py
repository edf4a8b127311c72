"""A news outlet on loopback, with the faults that real ones have. Tests, benchmarks and the guides share it."""

import gzip
import random
import re
import threading
import time
import zlib
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.utils import formatdate
from functools import cache, partial
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import TCPServer
from typing import NamedTuple
from urllib.parse import urlsplit

SYLLABLES = [
    onset + rhyme
    for onset in ("b", "c", "đ", "h", "kh", "l", "m", "nh", "s", "t", "th", "v")
    for rhyme in ("à", "ăn", "ất", "ình", "ọc", "ông", "ơi", "ước", "ương", "ùng")
]


class Request(NamedTuple):
    path: str
    headers: dict
    time: float


class Outlet(ThreadingHTTPServer):
    """`routes` maps a path to text or bytes, served with an ETag, or to a function of the request's handler."""

    request_queue_size = 64

    def __init__(self, host="127.0.0.1", tls=None, port=0):
        super().__init__((host, port), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.port = self.server_address[1]
        self.url = f"{'https' if tls else 'http'}://{host}:{self.port}"
        self.routes, self.requests, self.connections = {}, [], 0
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def server_bind(self):
        TCPServer.server_bind(self)  # without HTTPServer's reverse DNS query

    def process_request(self, request, client_address):
        self.connections += 1
        super().process_request(request, client_address)

    def handle_error(self, request, client_address):
        """Clients hang up on purpose."""

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def hits(self, prefix):
        return sum(request.path.startswith(prefix) for request in self.requests)

    def publish(self, path, numbers, **fields):
        """A feed of numbered stories, and their pages. Returns the feed's address."""
        for number in numbers:
            self.routes[story_path(number)] = story_page(number)
        items = (item(self.url + story_path(number), *story(number)[:2], **fields) for number in numbers)
        self.routes[path] = rss(*items)
        return self.url + path


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.server.requests.append(Request(self.path, dict(self.headers), time.monotonic()))
        route = self.server.routes.get(self.path) or self.server.routes.get(self.path.partition("?")[0], status(404))
        self.serve(route if "User-Agent" in self.headers else status(406))

    do_CONNECT = do_GET

    def serve(self, route):
        if callable(route):
            return route(self)
        body = route.encode() if isinstance(route, str) else route
        etag = f'"{zlib.crc32(body)}"'
        if self.headers.get("If-None-Match") == etag:
            return self.answer(304)
        return self.answer(200, body, {"ETag": etag})

    def answer(self, code, body=b"", headers=None):
        self.send_response(code)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def status(code, headers=None, body=b""):
    return lambda handler: handler.answer(code, body, headers)


def redirect(location):
    return status(302, {"Location": location})


def in_turn(*routes):
    """Each route once, and the last from then on."""
    remaining = list(routes)
    return lambda handler: handler.serve(remaining.pop(0) if len(remaining) > 1 else remaining[0])


def hang(handler):
    handler.server.closing.wait()
    handler.close_connection = True


def drip(start=b"HTTP/1.1 200 OK\r\n\r\n"):
    def route(handler):
        handler.close_connection = True
        with suppress(OSError):
            handler.wfile.write(start)
            while not handler.server.closing.wait(0.05):
                handler.wfile.write(b"x")

    return route


def cut_short(text, announced=True):
    def route(handler):
        body = text.encode()
        handler.close_connection = True
        handler.answer(200, body[: len(body) * 2 // 3], {"Content-Length": len(body) if announced else None})

    return route


@cache
def bomb(megabytes=4096):
    """Gzip that inflates to gigabytes: after a full flush, one block of compressed zeros can be repeated."""
    packer = zlib.compressobj(9, wbits=31)
    first, block = (packer.compress(bytes(1 << 20)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return first + block * (megabytes - 1)


def faulty_feeds(outlet):
    """Add a feed for each fault. Maps its address to the cause that a run should name."""
    whole = rss(item(outlet.url + "/never", "Tin không bao giờ đến trọn vẹn " * 20))
    faults = {
        "/hang.rss": (hang, "timed out"),
        "/drip.rss": (drip(), "timed out"),
        "/drip-headers.rss": (drip(b"HTTP/1.1 200 OK\r\nX-Slow: "), "timed out"),
        "/loop.rss": (redirect("/loop.rss"), "redirect loop"),
        "/429.rss": (status(429, {"Retry-After": 86400}), "HTTP 429"),
        "/500.rss": (status(500), "HTTP 500"),
        "/cut.rss": (cut_short(whole), "cut short"),
        "/cut-unannounced.rss": (cut_short(whole, announced=False), "cut short"),
        "/bomb.rss": (status(200, {"Content-Encoding": "gzip"}, bomb()), "too large"),
        "/bomb-unannounced.rss": (status(200, {}, bomb()), "too large"),
    }
    outlet.routes.update({path: route for path, (route, _) in faults.items()})
    return {outlet.url + path: cause for path, (_, cause) in faults.items()}


def sentence(chance, length):
    return " ".join(chance.choices(SYLLABLES, k=length)).capitalize()


def story(number):
    """A title, a lead and paragraphs of made-up syllables."""
    chance = random.Random(number)
    return f"{sentence(chance, 8)} {number}", sentence(chance, 25) + ".", [sentence(chance, 50) + "." for _ in range(5)]


def story_path(number):
    return f"/tin/bai-viet-{5100001 + number}.html"


def story_page(number):
    return page(*story(number))


def page(title, lead, paragraphs):
    title, lead = escape(title), escape(lead)
    return (
        f'<!doctype html><html><head><meta charset="utf-8"><title>{title} - Báo Thử</title>'
        f'<meta property="og:description" content="{lead}"></head><body><nav><a href="/">Trang chủ</a></nav>'
        f"<h1>{title}</h1><h2>{lead}</h2><div>{''.join(f'<p>{escape(each)}</p>' for each in paragraphs)}</div>"
        "<footer><p>Báo Thử giữ bản quyền nội dung trên trang này, và không có thật.</p></footer></body></html>"
    )


def item(link, title, summary="", date=None, guid=None, content=""):
    fields = {"title": title, "link": link, "description": summary, "pubDate": formatdate() if date is None else date}
    fields["content:encoded"] = content
    tags = "".join(f"<{name}>{escape(value)}</{name}>" for name, value in fields.items() if value)
    return f"<item>{tags}" + (f'<guid isPermaLink="false">{guid}</guid>' if guid else "") + "</item>"


def rss(*items):
    root = '<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/">'
    head = f'<?xml version="1.0" encoding="UTF-8"?>{root}<channel><title>Báo Thử</title>'
    return f"{head}{''.join(items)}</channel></rss>"


def rehost(feed, outlet):
    """A real feed with every address in it rewritten to `outlet`."""
    return re.sub(rb"https?://[\w.-]+", outlet.url.encode(), feed)


def write_feed_list(path, feeds, **settings):
    """`feeds` are addresses, or pairs of an address and a topic."""
    lines = ["[crawl]", *(f"{name} = {value}" for name, value in {"delay": 0, **settings}.items())]
    for feed in feeds:
        url, topic = (feed, "") if isinstance(feed, str) else feed
        assert urlsplit(url).hostname.startswith("127.") or urlsplit(url).hostname.endswith(".test")
        lines += ["[[feed]]", f'url = "{url}"', f'topic = "{topic}"']
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


def urlset(*entries):
    """A sitemap. Each entry is an address, or a pair of an address and its `lastmod`."""
    return _sitemap("urlset", "url", entries)


def sitemap_index(*entries):
    return _sitemap("sitemapindex", "sitemap", entries)


def _sitemap(root, tag, entries):
    pairs = ((entry, None) if isinstance(entry, str) else entry for entry in entries)
    fields = (f"<loc>{escape(url)}</loc>" + (f"<lastmod>{day}</lastmod>" if day else "") for url, day in pairs)
    head = f'<?xml version="1.0" encoding="UTF-8"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">'
    return f"{head}{''.join(f'<{tag}>{one}</{tag}>' for one in fields)}</{root}>"


def filed_page(text, section="", published=""):
    """A page with a breadcrumb and a date. `text` is a title, a lead and paragraphs."""
    date = f'<meta property="article:published_time" content="{published}">' if published else ""
    crumb = (
        f'<ul class="breadcrumb"><li><a href="/">Báo Thử</a><li><a href="/muc">{section}</a></ul>' if section else ""
    )
    return page(*text).replace("</head>", f"{date}</head>").replace("<h1>", f"{crumb}<h1>")


class Newspaper:
    """Makes an outlet a whole site: a home page, a page of feeds, and `count` articles over `days` in its sitemaps.

    `write` gives the text of an article from its number and its section's slug. Half of the addresses show the section.
    """

    SECTIONS = (
        ("the-thao", "Thể thao"),
        ("kinh-te", "Kinh tế"),
        ("suc-khoe", "Sức khỏe"),
        ("oto-xe-may", "Ô tô - Xe máy"),
    )

    def __init__(self, outlet, count, days=80, write=lambda number, slug: story(number), in_feeds=8):
        self.outlet, self.count, self.days, self.write, self.now = outlet, count, days, write, datetime.now(UTC)
        outlet.routes.update({self.path(number): partial(self._serve, number) for number in range(count)})
        self._publish_feeds(in_feeds)
        self._publish_sitemaps()
        menu = "".join(f'<a href="/{slug}.htm">{name}</a>' for slug, name in self.SECTIONS)
        outlet.routes["/"] = f'<title>Báo Thử</title><nav>{menu}</nav><footer><a href="/rss.htm">RSS</a></footer>'

    def section(self, number):
        return self.SECTIONS[number % len(self.SECTIONS)]

    def path(self, number):
        folder = f"/{self.section(number)[0]}" if number // len(self.SECTIONS) % 2 else ""
        return f"{folder}/bai-viet-{5100001 + number}.html"

    def published(self, number):
        return self.now - timedelta(self.days * number / self.count)

    def _serve(self, number, handler):
        slug, name = self.section(number)
        handler.serve(filed_page(self.write(number, slug), name, self.published(number).isoformat()))

    def _publish_feeds(self, latest):
        feeds = {"home": [], **{slug: [] for slug, _ in self.SECTIONS}}
        for number in range(latest):
            slug, date = self.section(number)[0], self.published(number).isoformat()
            for name in ("home", slug):
                feeds[name].append(item(self.outlet.url + self.path(number), *self.write(number, slug)[:2], date))
        self.outlet.routes.update({f"/rss/{name}.rss": rss(*items) for name, items in feeds.items()})
        self.outlet.routes["/rss.htm"] = "".join(f'<li><a href="/rss/{name}.rss">RSS</a>' for name in feeds)

    def _publish_sitemaps(self):
        url, by_day = self.outlet.url, {}
        for number in range(self.count):
            moment = self.published(number)
            by_day.setdefault(f"/sitemaps/news-{moment:%Y-%m-%d}.xml.gz", []).append((url + self.path(number), moment))
        self.outlet.routes.update({path: gzip.compress(urlset(*day).encode()) for path, day in by_day.items()})
        self.outlet.routes["/sitemaps/index.xml"] = sitemap_index(*(url + path for path in by_day))
        self.outlet.routes["/robots.txt"] = f"User-agent: *\nSitemap: {url}/sitemaps/index.xml\n"
