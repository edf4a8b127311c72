import os
import socket
from contextlib import ExitStack

import pytest

from benchmarks.outlet import Outlet
from phanloai.crawl import addresses
from phanloai.crawl.client import Client
from phanloai.crawl.config import CrawlSettings

PUBLIC = "127.0.0.9"
"""The loopback address that stands in for the public internet."""


@pytest.fixture
def dns():
    """Names and their addresses. A name with a tuple of lists gives each list in turn."""
    return {"localhost": ["127.0.0.1"], "bao.test": [PUBLIC]}


@pytest.fixture
def serve(monkeypatch, dns):
    """Starts outlets. Meanwhile no name is looked up for real, and no socket connects to anything but them."""
    ports, strays = set(), []
    real_lookup, real_connect, really_public = socket.getaddrinfo, socket.socket.connect, addresses.is_public

    def look_up(host, port, *arguments, **options):
        answer = dns.get(host, [host])
        if isinstance(answer, tuple):
            answer, dns[host] = answer[0], answer[1:] or answer
        return [
            each for name in answer for each in real_lookup(name, port, 0, socket.SOCK_STREAM, 0, socket.AI_NUMERICHOST)
        ]

    def connect(self, address):
        if address[:2] not in ports:
            strays.append(address)
            raise ConnectionRefusedError
        return real_connect(self, address)

    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    monkeypatch.setattr(socket.socket, "connect", connect)
    monkeypatch.setattr(addresses, "is_public", lambda address: address == PUBLIC or really_public(address))
    monkeypatch.setattr("phanloai.crawl.client._FIRST_BACKOFF", 0.01)
    with ExitStack() as stack:

        def start(host="127.0.0.1", tls=None):
            try:
                outlet = stack.enter_context(Outlet(host, tls))
            except OSError:
                pytest.skip(f"this system has no loopback address {host}")
            ports.add((host, outlet.port))
            return outlet

        yield start
    assert not strays


@pytest.fixture
def outlet(serve):
    return serve()


@pytest.fixture
def client(serve):
    return Client(CrawlSettings(delay=0, timeout=5))
