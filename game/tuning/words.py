"""Find blocked words in stored sentences as Watson does in new ones, without loading his whole lexicon."""

import json
from collections.abc import Iterable
from functools import lru_cache

from generation.resources import Resources
from generation.sieve import INFLECTED, WORD, Sieve
from generation.tuning import Tuning
from nlp_modules.lexicon import Lexicon


class Inflections(Lexicon):
    """A lexicon that knows only the forms of some words."""

    def __init__(self, words: Iterable[str]) -> None:
        wanted = {f"{word}.{pos}" for word in words for pos in INFLECTED}
        path, found = Resources.at().lexicon / "forms.tsv", {}
        if wanted and path.exists():
            with path.open(encoding="utf-8") as lines:
                rows = (line.partition("\t") for line in lines)
                found = {key: json.loads(forms) for key, _, forms in rows if key in wanted}
        self.forms = lru_cache(lambda lemma, pos: found.get(f"{lemma}.{pos}", {}))


def every_form(words: Iterable[str]) -> set[str]:
    lexicon = Inflections(words := set(words))
    tables = (lexicon.forms(word, pos) for word in words for pos in INFLECTED)
    return words | {form for table in tables for forms in table.values() for form in forms}


def is_blocked(text: str, blocked: tuple[str, ...]) -> bool:
    return bool(blocked) and _sieve(blocked).blocked_word(WORD.findall(text.lower())) is not None


@lru_cache(4)
def _sieve(blocked: tuple[str, ...]) -> Sieve:
    return Sieve(Tuning(blocked_words=blocked), None, Inflections(WORD.findall(" ".join(blocked))), 0)
