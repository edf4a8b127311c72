"""Naive Bayes on a spreadsheet. Each name is imported when it is first used; docs/table.md shows them at work."""

import importlib
from typing import Any

_NAMES = {
    "evaluation": ("cross_validate", "evaluate"),
    "kinds": ("infer_kinds",),
    "model": ("TableModel", "load"),
    "prediction": ("Predictions",),
    "reading": ("from_records", "read"),
    "table": ("Table",),
    "training": ("train",),
}
__all__ = [name for names in _NAMES.values() for name in names]


def __getattr__(name: str) -> Any:
    for module, names in _NAMES.items():
        if name in names:
            return getattr(importlib.import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
