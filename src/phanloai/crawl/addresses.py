"""Which addresses a link may lead to. A stranger's feed may not send the crawler into the local network."""

import ipaddress
import re
import socket
from contextlib import suppress

from phanloai.crawl.failure import Failure

_GLOBAL_UNICAST = ipaddress.ip_network("2000::/3")
_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_PROTOCOL_ASSIGNMENTS = ipaddress.ip_network("192.0.0.0/24")  # which older Pythons take for global
_ENDS_IN_A_NUMBER = re.compile(r"(?:^|\.)(?:\d+|0x[0-9a-f]*)$")
_LOCAL_NAME = re.compile(r"^[^.]*$|\.(?:localhost|localdomain|local|internal|intranet|lan|home|corp|arpa)$")


def is_public(address: str) -> bool:
    """Whether an address is on the public internet. One that wraps an IPv4 address counts as that."""
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        wrapped = ipaddress.IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour
        return is_public(str(wrapped)) if wrapped else ip in _GLOBAL_UNICAST and ip.is_global and not ip.teredo
    return ip.is_global and not ip.is_multicast and ip not in _PROTOCOL_ASSIGNMENTS


def resolve(host: str) -> list[str]:
    """A host's addresses; none if it is unknown. Spellings such as `0x7f.1` are read alike on every system."""
    try:
        if ":" in host:
            return [str(ipaddress.IPv6Address(host))]
        if _ENDS_IN_A_NUMBER.search(host):
            return [socket.inet_ntoa(socket.inet_aton(host))]
    except (OSError, ValueError) as error:
        raise Failure("bad link", f"{host} is not a valid address") from error
    with suppress(OSError):
        answers = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
        return list(dict.fromkeys(str(answer[4][0]) for answer in answers))
    return []


def public_addresses(host: str) -> list[str]:
    """The addresses at which to connect to a host. Connecting to these directly prevents DNS rebinding."""
    addresses = resolve(host)
    if not addresses:
        raise Failure("unknown host", host, transient=True)
    if public := [address for address in addresses if is_public(address)]:
        return public
    raise _private(host)


def local_addresses(host: str) -> list[str]:
    """The addresses of a host that is wholly private or local; none for any other host."""
    addresses = resolve(host)
    return [] if any(map(is_public, addresses)) else addresses


def check_for_proxy(host: str) -> None:
    """A proxy picks the address itself, so all must be public. A name unknown here is checked by its form."""
    addresses = resolve(host)
    if not all(map(is_public, addresses)) or (not addresses and _LOCAL_NAME.search(host)):
        raise _private(host)


def _private(host: str) -> Failure:
    return Failure("private address", f"{host} is not on the public internet")
