"""The file that holds any kind of model: a zip archive of one JSON header and plain arrays. Nothing in it can run."""

import math
import os
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phanloai.atomic import replacing
from phanloai.errors import ModelError
from phanloai.json_text import parse_json, to_json
from phanloai.limits import MODEL_BYTES

HEADER = "model.json"
_TYPES = ("|u1", "<u2", "<i4", "<i8", "<f2", "<f4", "<f8")
_USES = {"text": "`phanloai classify`", "table": "`phanloai table predict`"}
_MAKERS = {"text": "`phanloai train`", "table": "`phanloai table train`"}
_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RuntimeError, EOFError)


def write(
    path: str | os.PathLike[str], kind: str, version: int, header: dict[str, Any], arrays: Mapping[str, NDArray[Any]]
) -> None:
    """Write atomically. The same contents give the same bytes."""
    layout = {name: {"type": array.dtype.str, "shape": array.shape} for name, array in arrays.items()}
    whole = {"format": "phanloai", "version": version, "kind": kind, **header, "arrays": layout}
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr(zipfile.ZipInfo(HEADER), to_json(whole, indent=True), zipfile.ZIP_DEFLATED)
        for name, array in arrays.items():
            incompressible = array.dtype.kind == "f"
            method = zipfile.ZIP_STORED if incompressible else zipfile.ZIP_DEFLATED
            archive.writestr(zipfile.ZipInfo(name), array.tobytes(), method)


@contextmanager
def reading(
    path: str | os.PathLike[str], kind: str, newest: int
) -> Iterator[tuple[dict[str, Any], dict[str, NDArray[Any]]]]:
    """The header and the arrays. Whatever the block finds wrong with them becomes a ModelError that names the file."""
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # noqa: PTH110, PTH113
            raise ModelError(
                f"The model {path} is not a file. Give the file that {_MAKERS[kind]} wrote.",
                vietnamese=f"Mô hình {path} không phải một tệp. Hãy khởi động lại máy chủ với một tệp mô hình.",
            )
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MODEL_BYTES:
                raise ModelError(
                    f"The model {path} unpacks to over {MODEL_BYTES >> 20} MB. Train with fewer features.",
                    vietnamese=f"Mô hình {path} lớn hơn {MODEL_BYTES >> 20} MB sau khi giải nén. Hãy huấn luyện với ít"
                    " đặc trưng hơn.",
                )
            header = parse_json(_member(archive, HEADER))
            require(header["format"] == "phanloai")
            if header["kind"] != kind:
                raise ModelError(
                    f"{path} is a {header['kind']} model. Use it with {_USES[header['kind']]}.",
                    vietnamese=f"{path} không phải mô hình cho bài báo. Mô hình của bảng tính dùng ở trang “Bảng”.",
                )
            require_known(path, "format", header["version"], newest)
            arrays = {name: _array(_member(archive, name), **layout) for name, layout in header["arrays"].items()}
        yield header, arrays
    except FileNotFoundError:
        raise ModelError(
            f"There is no model at {path}. Check the path, or make one with {_MAKERS[kind]}.",
            vietnamese=f"Không có mô hình ở {path}. Hãy đặt lại tệp vào đó.",
        ) from None
    except PermissionError as error:
        raise ModelError(
            f"Cannot read the model {path}: {error.strerror}. Check its permissions.",
            vietnamese=f"Không có quyền đọc mô hình {path}. Hãy kiểm tra quyền truy cập của tệp.",
        ) from None
    except (*_DAMAGE, OSError, zipfile.BadZipFile, zlib.error) as error:
        raise ModelError(
            f"{path} is damaged, or is not a phanloai model. Copy it again, or train a new one.",
            vietnamese=f"{path} bị hỏng, hoặc không phải mô hình của phanloai. Hãy chép lại tệp, hoặc huấn luyện"
            " mô hình mới.",
        ) from error


def require(condition: object) -> None:
    """Inside `reading`: refuse the file unless this holds."""
    if not condition:
        raise ValueError("inconsistent contents")


def require_known(path: str | os.PathLike[str], what: str, version: int, newest: int) -> None:
    require(version >= 1)
    if version > newest:
        raise ModelError(
            f"{path} was written by a newer phanloai ({what} {version}). Upgrade phanloai.",
            vietnamese=f"{path} do một phiên bản phanloai mới hơn tạo ra. Hãy nâng cấp phanloai.",
        )


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    member = archive.getinfo(name)
    require(member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED))
    with archive.open(member) as file:
        return file.read(member.file_size + 1)


def _array(data: bytes, type: str, shape: list[int]) -> NDArray[Any]:
    require(type in _TYPES and math.prod(shape) * np.dtype(type).itemsize == len(data))
    return np.frombuffer(data, type).reshape(shape)
