"""Heavy libraries that are installed only on request."""

import importlib
from types import ModuleType

from phanloai.errors import InputError


def import_extra(module: str, extra: str) -> ModuleType:
    """The module, or an InputError that gives the command to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise InputError(
            f'This needs the {extra} extra. In the checkout, run: pip install ".[{extra}]"',
            vietnamese=f"Máy chủ chưa cài phần bổ sung {extra}. Trong thư mục mã nguồn, hãy chạy: pip install"
            f' ".[{extra}]"',
        ) from error
