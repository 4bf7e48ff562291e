"""Where an export goes. What was there is replaced only once its successor is whole and on disk."""

import hashlib
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from game.exporting.formats import SPECS, Format
from game.exporting.splits import Split
from nlp_modules.errors import DeerstalkerError

CARD = "README.md"
DATA = {split: f"data/{split}.parquet" for split in Split}
_OURS = {CARD, "data", *DATA.values()}
_UNWRITTEN = {
    ".parquet",
    ".arrow",
    ".xlsx",
    ".xls",
    ".ods",
    ".gz",
    ".bz2",
    ".xz",
    ".zst",
    ".tar",
    ".db",
    ".md",
}


def format_for(typed: str, chosen: Format | None) -> Format:
    """The chosen format, or else the one that the path asks for."""
    path = Path(typed)
    if path.is_dir() or typed.endswith(("/", os.sep)):
        if chosen not in (None, Format.HF):
            raise DeerstalkerError(f"Cannot write {typed}: it is a folder, and {chosen} is one file.")
        return Format.HF
    suffix = path.suffix.lower()
    if suffix in _UNWRITTEN:
        raise DeerstalkerError(
            f"No format is one {suffix} file. Choose another name: --format hf is a folder of Parquet files, "
            "and spreadsheets open .csv."
        )
    return chosen or next(iter(_suited_by(path)), Format.JSONL)


def misnamed(path: Path, form: Format) -> str | None:
    """What to tell someone who chose one format and the suffix of another."""
    suited = _suited_by(path)
    if suited and form not in suited:
        return f"{path.name} is in the format you chose, {form}, though its name suggests {suited[0]}."
    return None


def _suited_by(path: Path) -> list[Format]:
    return [form for form, spec in SPECS.items() if path.suffix.lower() in spec.suffixes]


def sealed(card: bytes) -> bytes:
    """A card with a last line that shows whether anyone has edited it."""
    return card + f"<!-- deerstalker export {hashlib.sha256(card).hexdigest()[:16]} -->\n".encode()


def write_file(target: Path, chunks: Iterable[bytes]) -> None:
    """A pipe or a device is simply written to."""
    with _explained(target):
        if target.exists() and not target.is_file():
            with target.open("wb") as stream:
                stream.writelines(chunks)
            return
        with _beside(target) as (real, scratch):
            _store(scratch / "new", chunks)
            if real.exists():
                shutil.copymode(real, scratch / "new")
            (scratch / "new").replace(real)


def write_folder(target: Path, files: Iterable[tuple[str, Iterable[bytes]]]) -> None:
    with _explained(target), _beside(target) as (real, scratch):
        _require_replaceable(real)
        new, old = scratch / "new", scratch / "old"
        (new / "data").mkdir(parents=True)
        for name, chunks in files:
            _store(new / name, chunks)
        _require_replaceable(real)  # time has passed
        try:
            if real.exists():
                shutil.copymode(real, new)
                real.rename(old)
            new.rename(real)
        finally:
            if old.exists() and not real.exists():
                old.rename(real)


def _require_replaceable(folder: Path) -> None:
    if not folder.exists():
        return
    if not folder.is_dir():
        raise DeerstalkerError(f"{folder} is a file, and this format is a folder. Name a new one.")
    if folder == Path.cwd():
        raise DeerstalkerError(f"{folder} is the current folder, and cannot be replaced. Name one inside it.")
    paths = (path for path in folder.rglob("*") if path.name != ".DS_Store")
    names = (path.relative_to(folder).as_posix() for path in paths)
    first = next(names, None)
    if first is None:
        return
    if first not in _OURS or any(name not in _OURS for name in names) or not _is_sealed(folder / CARD):
        raise DeerstalkerError(
            f"{folder} is not an earlier export, or has been changed since, so it is left as it is. "
            "Name a new folder."
        )


def _is_sealed(card: Path) -> bool:
    text = card.read_bytes() if card.is_file() else b""
    return text == sealed(b"".join(text.splitlines(keepends=True)[:-1]))


def _store(path: Path, chunks: Iterable[bytes]) -> None:
    with path.open("wb") as file:
        file.writelines(chunks)
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def _beside(target: Path) -> Iterator[tuple[Path, Path]]:
    """The target behind any links, and a scratch folder on the same disk."""
    real = target.resolve()
    with TemporaryDirectory(prefix=".deerstalker-", suffix=".part", dir=real.parent) as scratch:
        yield real, Path(scratch)


@contextmanager
def _explained(target: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise DeerstalkerError(f"Cannot write {target}: {error.strerror or error}.") from error
