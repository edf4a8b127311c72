"""Why a feed or page could not be fetched."""

import re

from phanloai.strings import tidy

MISSING_VARIABLE = "missing variable"


class Failure(Exception):
    """`cause` is one of a few short phrases, by which failures are counted. A `transient` one is worth a later try."""

    def __init__(self, cause: str, detail: str = "", *, transient: bool = False) -> None:
        detail = tidy(
            detail if len(detail) <= 200 else re.sub(r"[\w%-]+$", "", detail[:200])
        )  # never cut a secret in half
        super().__init__(f"{cause} ({detail})" if detail else cause)
        self.cause, self.detail, self.transient = cause, detail, transient


class Timeout(Failure):
    """The response took too long. It is not tried again in the same run, which has waited enough."""

    def __init__(self, seconds: float) -> None:
        super().__init__("timed out", f"no whole answer in {seconds:g} s", transient=True)


class Postponed(Failure):
    """No request was sent, to give the host a rest. This does not count as a try."""

    def __init__(self, detail: str) -> None:
        super().__init__("postponed", detail, transient=True)


def cut_short(detail: str) -> Failure:
    return Failure("cut short", detail, transient=True)


def replaced() -> Failure:
    """For an error or maintenance page at an article's address."""
    return Failure("gone", "another page is in its place", transient=True)
