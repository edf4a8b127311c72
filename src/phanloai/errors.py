"""The errors that users can fix. Each message is one line that names the cause and the fix."""

from phanloai.messages import Message


class PhanloaiError(Exception):
    """The root of every error that phanloai raises on purpose.

    One that a page can show is given a Message, or the wordings to make one of. Pages show its `message`.
    """

    def __init__(self, text: str = "", *, vietnamese: str | None = None, on_page: str | None = None) -> None:
        super().__init__(str(text))
        self.message = text if isinstance(text, Message) else Message(text, vietnamese or text, on_page)


class InputError(PhanloaiError, ValueError):
    """A path, file or corpus cannot be used."""


class SettingsError(PhanloaiError, ValueError):
    """A setting has a value that is not allowed."""


class ModelError(PhanloaiError):
    """A model file is missing, damaged or from a newer version."""


class OutputError(PhanloaiError):
    """A result cannot be written."""
