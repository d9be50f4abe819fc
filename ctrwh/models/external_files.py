"""The files that a user's model reads, such as a lookup table: their paths and their fingerprints."""

import glob
from pathlib import Path

from msgspec.structs import replace

from ctrwh.core.hashing import compute_checksum, compute_digest
from ctrwh.core.sql import quote_literal
from ctrwh.models.model import FileSlot, Model


def bind_files(model: Model, root: Path) -> Model:
    """Return `model` with its relative paths resolved against `root`, and the files' content in its digest."""
    if not model.files:
        return model
    patterns = {path: str(Path(glob.escape(str(root)), Path(path).expanduser())) for path in model.files}
    checksums = {
        pattern: [_hash_file(Path(path)) for path in sorted(glob.iglob(pattern, recursive=True))]  # noqa: PTH207
        for pattern in patterns.values()
    }
    template = [
        quote_literal(patterns[piece.path]) if isinstance(piece, FileSlot) else piece for piece in model.template
    ]
    macros = dict(model.macros)
    for name in macros:
        for path, pattern in patterns.items():
            macros[name] = macros[name].replace(quote_literal(path), quote_literal(pattern))
    return replace(model, template=template, macros=macros, digest=compute_digest(model.digest, checksums))


def _hash_file(path: Path) -> tuple[str, str | None]:
    return path.name, compute_checksum(path) if path.is_file() else None
