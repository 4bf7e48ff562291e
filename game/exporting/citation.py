"""The title and the authors under which an export is to be cited."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from game.errors import Refusal

TITLE = "Deerstalker entailment pairs"
LONGEST_TITLE = 200
LONGEST_AUTHORS = 2000
_COMMANDS = {
    "\\": r"\textbackslash{}",
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
}


class Citation(NamedTuple):
    title: str = TITLE
    authors: tuple[str, ...] = ()

    @classmethod
    def typed(cls, title: str, authors: Iterable[str]) -> "Citation":
        """Semicolons part the authors, since a comma may be part of a name."""
        title, names = " ".join(title.split()), " ".join(";".join(authors).split())
        if len(title) > LONGEST_TITLE or len(names) > LONGEST_AUTHORS or not (title + names).isprintable():
            raise Refusal(
                f"A title has up to {LONGEST_TITLE} printable characters; the authors {LONGEST_AUTHORS:,}."
            )
        return cls(title or TITLE, tuple(filter(None, map(str.strip, names.split(";")))))


def in_bibtex(text: str) -> str:
    return re.sub(r"[\\{}~^&%$#_]", lambda found: _COMMANDS.get(found[0], f"\\{found[0]}"), text)
