"""The errors that users can fix. Each message is one line that names the cause and the fix."""


class PhanloaiError(Exception):
    """The root of every error that phanloai raises on purpose.

    One that people meet in the reading room also has its message in `vietnamese`.
    """

    def __init__(self, *args: object, vietnamese: str | None = None) -> None:
        super().__init__(*args)
        self.vietnamese = vietnamese


class InputError(PhanloaiError, ValueError):
    """A path, file or corpus cannot be used."""


class SettingsError(PhanloaiError, ValueError):
    """A setting has a value that is not allowed."""


class ModelError(PhanloaiError):
    """A model file is missing, damaged or from a newer version."""


class OutputError(PhanloaiError):
    """A result cannot be written."""
