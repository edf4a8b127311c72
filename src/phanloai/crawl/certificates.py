"""Which certificates are trusted, and what to tell the user about one that is not."""

import os
import ssl
from functools import cache

import httpcore

from phanloai.crawl.failure import Failure

_OUT_OF_DATE = (9, 10)  # OpenSSL's codes for "not yet valid" and "expired"
_OTHER_NAME = (62, 64)  # and for a mismatch of the host's name or address


@cache
def tls_context() -> ssl.SSLContext:
    """Trusts certifi's authorities, and those of the system or of SSL_CERT_FILE.

    The flags are the same on every Python: that file may hold an intermediate certificate alone, or a company's own
    authority without the extensions that Python 3.13 began to demand.
    """
    context = httpcore.default_ssl_context()
    context.verify_flags = ssl.VERIFY_X509_TRUSTED_FIRST | ssl.VERIFY_X509_PARTIAL_CHAIN
    return context


def bad_certificate(error: ssl.SSLCertVerificationError) -> Failure:
    return Failure("bad certificate", f"{error.verify_message.rstrip('.')}; {_advice(error)}", transient=True)


def _advice(error: ssl.SSLCertVerificationError) -> str:
    if error.verify_code in _OUT_OF_DATE:
        return "check this computer's clock"
    if error.verify_code in _OTHER_NAME:
        return "check the address"
    try:
        if path := os.environ.get("SSL_CERT_FILE"):
            ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(path)
    except OSError:
        return "SSL_CERT_FILE names no readable file of PEM certificates"
    return "if you trust its issuer, name a PEM file with the issuer's certificate in SSL_CERT_FILE"
