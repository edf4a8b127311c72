"""Reading the weights of pyvi's two models from its installed files, without importing it or unpickling them.

Each pickle holds one CRFsuite model file: a header, a list of (kind, source, target, weight) features, and two
string tables, of labels and of attributes. Its own text dump rounds the weights, and fails on the line feed.
"""

import functools
import pickletools
import struct
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from phanloai.text.pyvi_files import pyvi_file

_FEATURE = np.dtype([("is_transition", "<u4"), ("source", "<u4"), ("target", "<u4"), ("weight", "<f8")])


class Crf(NamedTuple):
    """A linear-chain CRF: a weight per label for each attribute, and transitions[from, to]."""

    labels: list[str]
    attributes: dict[str, NDArray[np.float64]]
    transitions: NDArray[np.float64]


@functools.lru_cache(maxsize=1)
def read_crf(name: str) -> Crf:
    """The model inside one of pyvi's pickles."""
    values = (value for _, value, _ in pickletools.genops(pyvi_file(name).read_bytes()))
    found = next(value for value in values if isinstance(value, str | bytes) and value[:4] in ("lCRF", b"lCRF"))
    data = found.encode("latin-1") if isinstance(found, str) else found
    features_at, labels_at, attributes_at = struct.unpack_from("<3I", data, 28)
    labels, attributes = _strings(data, labels_at), _strings(data, attributes_at)
    features = np.frombuffer(data, _FEATURE, struct.unpack_from("<I", data, features_at + 8)[0], features_at + 12)
    states, transitions = np.zeros((len(attributes), len(labels))), np.zeros((len(labels), len(labels)))
    for is_transition, weights in enumerate((states, transitions)):
        chosen = features[features["is_transition"] == is_transition]
        weights[chosen["source"], chosen["target"]] = chosen["weight"]
    return Crf(labels, dict(zip(attributes, states, strict=True)), transitions)


def _strings(data: bytes, table_at: int) -> list[str]:
    count, index_at = struct.unpack_from("<2I", data, table_at + 16)
    strings = []
    for record in struct.unpack_from(f"<{count}I", data, table_at + index_at):
        (size,) = struct.unpack_from("<I", data, table_at + record + 4)
        start = table_at + record + 8
        strings.append(data[start : start + size - 1].decode())
    return strings
