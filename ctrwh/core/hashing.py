"""Content fingerprints."""

import hashlib
import json
from pathlib import Path
from typing import Any


def compute_digest(*contents: Any) -> str:
    """Return a 20-digit hexadecimal hash of JSON-serialisable `contents`. Other values are hashed as text."""
    return hashlib.blake2b(json.dumps(contents, sort_keys=True, default=str).encode(), digest_size=10).hexdigest()


def compute_checksum(path: Path) -> str:
    """Return the hexadecimal SHA-256 of the file `path`."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
