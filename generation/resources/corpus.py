"""The openly licensed sentences that the language model learns from."""

import re
import zlib
from collections.abc import Iterator
from pathlib import Path

from generation.resources.nltk_data import FRAMENET_SENTENCES

_SENTENCE_END = re.compile(
    r"""(?<=[.?!])(?<!\bMr\.)(?<!\bMrs\.)(?<!\b[DS][rt]\.)(?<!\b[A-Z]\.)["')]* (?=["'(]*[A-Z])"""
)


def sentences(nltk_data: Path) -> Iterator[tuple[str, str]]:
    """Each sentence with the name of its source."""
    corpora = nltk_data / "corpora"
    sources = {
        "framenet": (nltk_data / FRAMENET_SENTENCES).read_text(encoding="utf-8").splitlines(),
        "gutenberg": _prose(corpora / "gutenberg", paragraph_break=r"\n\s*\n"),
        "masc": _tagged(corpora / "masc_tagged"),
        "state_union": _prose(corpora / "state_union", paragraph_break=r"\n"),
        "wordnet": _examples(corpora / "wordnet"),
    }
    for name, source in sources.items():
        for sentence in source:
            yield name, sentence


def split(paragraph: str) -> list[str]:
    return _SENTENCE_END.split(" ".join(paragraph.split()))


def held_out(tokens: list[str]) -> bool:
    """One sentence in a hundred, chosen by its words, so that no copy of it is left in the training text."""
    return zlib.crc32(" ".join(tokens).encode()) % 100 == 0


def _prose(folder: Path, *, paragraph_break: str) -> Iterator[str]:
    for path in sorted(folder.glob("*.txt")):
        for paragraph in re.split(paragraph_break, path.read_text(encoding="latin-1")):
            yield from split(paragraph)


def _tagged(folder: Path) -> Iterator[str]:
    """MASC has a sentence a line, as "word_TAG word_TAG"."""
    for path in sorted(folder.glob("*/*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            yield " ".join(item.rpartition("_")[0] for item in line.split())


def _examples(wordnet: Path) -> Iterator[str]:
    """The quoted examples in WordNet's glosses: short and plain, like players' sentences."""
    for path in sorted(wordnet.glob("data.*")):
        yield from re.findall(r'[;:] "([^"\n]+)"', path.read_text(encoding="utf-8"))
