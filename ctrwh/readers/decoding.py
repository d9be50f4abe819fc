"""The one text decoder."""

import codecs
import re
import shutil
from functools import partial
from pathlib import Path

from ctrwh.readers.containers import Member
from ctrwh.readers.errors import InvalidFileError
from ctrwh.readers.workspace import Workspace

BLOCK_BYTES = 1 << 20
# Unicode, and the code pages in which Windows and spreadsheets save text.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp874"),
    *("cp932", "cp949", "gb18030", "big5hkscs"),
)
SAMPLE_PREFIX = b"search terms and the cost of clicks\n"  # A prior: with nothing but signs such as £, text is English.


def decode_to_utf8(workspace: Workspace, member: Member, encoding: str | None) -> tuple[Path, str]:
    """Return the path of a text in UTF-8, which is a copy if the member has another encoding, and that encoding."""
    encoding = codecs.lookup(encoding or _detect_encoding(member)).name
    if encoding in ("utf-8", "utf-8-sig"):
        return member.path, "utf-8"
    path = workspace.create_path()
    try:
        with member.path.open(encoding=encoding) as source, path.open("w", encoding="utf-8", newline="") as target:
            shutil.copyfileobj(source, target, BLOCK_BYTES)
    except UnicodeError as error:
        raise create_decoding_error(member.name, error) from None
    return path, encoding


def read_head(path: Path) -> str:
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as stream:
        return stream.read(BLOCK_BYTES)


def create_decoding_error(name: str, error: UnicodeError) -> InvalidFileError:
    return InvalidFileError(
        f"{name} has bytes that cannot be decoded ({error}). Name its encoding, as in --encoding cp1252."
    )


def _detect_encoding(member: Member) -> str:
    import chardet

    sample = _read_sample(member.path)
    encoding = chardet.detect(sample, include_encodings=ENCODINGS, compat_names=False)["encoding"]
    if encoding is None:
        raise InvalidFileError(
            f"{member.name} is not text, Parquet, a workbook, zip or gzip. If it is text, give --encoding."
        )
    return encoding


def _read_sample(path: Path) -> bytes:
    """Return the distinct cells that are not ASCII. Among thousands of dates and numbers, they would be lost."""
    with path.open("rb") as stream:
        for block in iter(partial(stream.read, BLOCK_BYTES), b""):
            if b"\0" in block[:1000]:  # UTF-16, or not text.
                return block
            if not block.isascii():
                cells = re.split(rb'[,;\t"\r\n]', block + stream.readline(BLOCK_BYTES))
                distinct = {cell.translate(None, b"0123456789"): cell for cell in cells if not cell.isascii()}
                return SAMPLE_PREFIX + b" ".join(distinct.values()) + b"\n"
    return b""
