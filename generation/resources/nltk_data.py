"""The small part of NLTK's data that is used, from the user's own copy or from conda-forge."""

import html
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

import nltk

from generation.resources import conda, pins
from generation.resources.progress import Bar

# By corpus, the files that are wanted.
WANTED = {
    "wordnet": r".*",
    "verbnet3": r".*\.xml",
    "names": r".*",
    "semcor": r".*",
    "framenet_v17": r"(frame|lu)/.*\.xml|(frameIndex|luIndex|frRelation|semTypes)\.xml|README\.txt",
    # Prose only: no verse, drama or scripture.
    "gutenberg": r"(austen|bryant|burgess|carroll|chesterton|edgeworth|melville)-.*|README",
    "masc_tagged": r".*",
    "state_union": r".*",
}
FRAMENET_SENTENCES = "corpora/framenet_v17/sentences.txt"
UNPACKED_BYTES = 3_500_000_000


def install(target: Path, downloads: Path, bar: Bar) -> None:
    sentences: set[str] = set()

    def keep(name: str, content: bytes) -> None:
        if name.startswith("framenet_v17/lu/"):
            # 750 MB of annotation, of which only the 25 MB of sentences are of use.
            found = re.findall(rb"<text>([^<]*)</text>", content)
            sentences.update(" ".join(html.unescape(text.decode()).split()) for text in found)
        else:
            _write(target / "corpora" / name, content)

    own = [found for corpus in WANTED if (found := _own_copy(corpus))]
    if len(own) == len(WANTED):  # the package is one archive, so a part of it saves nothing
        bar.begin("copying the installed NLTK data")
        for corpus in own:
            for name, content in _read(corpus):
                keep(name, content)
                bar.advance()
    else:
        archive = conda.fetch(pins.NLTK_DATA, downloads, bar)
        bar.begin("unpacking", UNPACKED_BYTES)
        conda.unpack(archive, "lib/nltk_data/corpora/", _wanted, keep, bar)
    _write(target / FRAMENET_SENTENCES, "\n".join(sorted(sentences)).encode())


def _wanted(name: str) -> bool:
    corpus, _, rest = name.partition("/")
    return corpus in WANTED and ".." not in rest and re.fullmatch(WANTED[corpus], rest) is not None


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def _own_copy(corpus: str) -> Path | None:
    """NLTK's downloader leaves a corpus as a folder, a zip file, or both."""
    for root in nltk.data.path:
        for path in (Path(root, "corpora", f"{corpus}.zip"), Path(root, "corpora", corpus)):
            # Deerstalker's own cut-down copy may be on the path too, and cannot be a source.
            if path.exists() and not Path(root, FRAMENET_SENTENCES).exists():
                return path
    return None


def _read(corpus: Path) -> Iterator[tuple[str, bytes]]:
    if corpus.is_dir():
        for path in corpus.rglob("*"):
            if path.is_file() and _wanted(name := path.relative_to(corpus.parent).as_posix()):
                yield name, path.read_bytes()
    else:
        with zipfile.ZipFile(corpus) as archive:
            for entry in archive.infolist():
                if not entry.is_dir() and _wanted(entry.filename):
                    yield entry.filename, archive.read(entry)
