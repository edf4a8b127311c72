"""The proxy of an address, from HTTP_PROXY, HTTPS_PROXY, ALL_PROXY and NO_PROXY."""

import urllib.request
from importlib.util import find_spec
from urllib.parse import unquote, urlsplit

import httpcore

from phanloai.crawl.certificates import tls_context
from phanloai.crawl.failure import Failure


def proxy_for(url: str, user_agent: str) -> httpcore.Proxy | None:
    """None for a direct connection. Raises Failure where the proxy that this address needs cannot be used."""
    parts, named = urlsplit(url), urllib.request.getproxies()
    scheme = parts.scheme if named.get(parts.scheme) else "all"
    if not named.get(scheme) or urllib.request.proxy_bypass(parts.netloc):
        return None
    return _proxy(named[scheme], f"{scheme.upper()}_PROXY", user_agent)


def _proxy(url: str, variable: str, user_agent: str) -> httpcore.Proxy:
    """A failure names the variable and not its value, which may hold a password."""
    try:
        parts = urlsplit(url if "://" in url else f"http://{url}")
        if parts.scheme not in ("http", "https", "socks5", "socks5h") or not parts.hostname:
            raise ValueError(parts.scheme)
        address = httpcore.URL(scheme=parts.scheme, host=parts.hostname, port=parts.port, target="/")
    except (ValueError, TypeError) as error:
        raise _unusable(f"write {variable} as http://proxy.example:3128 or socks5://proxy.example:1080") from error
    if parts.scheme.startswith("socks") and not find_spec("socksio"):
        raise _unusable(f"{variable} names a SOCKS proxy; install the socksio package, or name an HTTP proxy")
    auth = (unquote(parts.username).encode(), unquote(parts.password or "").encode()) if parts.username else None
    context = tls_context() if parts.scheme == "https" else None
    return httpcore.Proxy(address, auth, [("User-Agent", user_agent)], context)


def _unusable(advice: str) -> Failure:
    return Failure("bad proxy", advice, transient=True)
