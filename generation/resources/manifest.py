"""The record that a finished resource carries: the recipe that made it, and each file's size and hash."""

import hashlib
import json
import os
from pathlib import Path

NAME = "manifest.json"


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write(folder: Path, recipe: str) -> None:
    files = {
        path.relative_to(folder).as_posix(): (path.stat().st_size, sha256(path))
        for path in sorted(folder.rglob("*"))
        if path.is_file()
    }
    (folder / NAME).write_text(json.dumps({"recipe": recipe, "files": files}), encoding="utf-8")


def fault(folder: Path, recipe: str, *, verify: bool = False) -> str | None:
    """What is wrong with the resource in `folder`, if anything. Only `verify` reads the files."""
    if not folder.exists():
        return "missing"
    try:
        manifest = json.loads((folder / NAME).read_bytes())
        if manifest["recipe"] != recipe:
            return "outdated"
        # Plain strings: this runs at every start, over two thousand files.
        intact = all(
            os.stat(f"{folder}/{name}").st_size == size  # noqa: PTH116
            and (not verify or sha256(folder / name) == digest)
            for name, (size, digest) in manifest["files"].items()
        )
    except (OSError, ValueError, KeyError, TypeError):
        intact = False
    return None if intact else "damaged"
