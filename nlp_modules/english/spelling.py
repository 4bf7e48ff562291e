"""Mend what thumbs do to words: "teh", "didnt", "daves sandwich", "dissapeared"."""

from collections.abc import Iterator

from nlp_modules.english.data import table
from nlp_modules.lexicon import Lexicon

VOWELS = "aeiouy"
# A misspelling that is rarer than this, and no word, is mended if one or two slips lead to a common verb.
RARE, COMMON = 3.0, 3.3
LONGEST_VERB = 14


def respell(word: str, following: str, lexicon: Lexicon) -> str:
    """The word as it was meant; `following` is the next word of its sentence, or ""."""
    lower, usual = word.lower(), table("spellings")
    mended: str | None = usual["always"].get(lower) if len(word) > 1 or word.islower() else None
    if lower == "its" and following.lower() in usual["after_it_is"].split():
        mended = "it's"
    if mended is None and not _is_word(lower, lexicon):
        mended = _possessive(lower, following.lower(), lexicon) or _verb(word, lexicon)
    if mended is None:
        return word
    return mended.upper() if word.isupper() else mended[0].upper() + mended[1:] if word.istitle() else mended


def _is_word(word: str, lexicon: Lexicon) -> bool:
    inflected = lexicon.verb_of(word) or lexicon.noun_of(word)
    return bool(
        inflected
        or lexicon.zipf(word) >= RARE
        or any(lexicon.knows(word, pos) for pos in ("n", "v", "a", "r"))
    )


def _possessive(word: str, following: str, lexicon: Lexicon) -> str | None:
    owner = word.removesuffix("s")
    named = lexicon.first_name(owner) is not None and lexicon.first_name(word) is None
    return (
        f"{owner}'s"
        if named
        and lexicon.uses(following, "n") >= lexicon.uses(following, "v")
        and lexicon.senses(following, "n")
        else None
    )


def _verb(word: str, lexicon: Lexicon) -> str | None:
    """A clause is lost with its verb, while a misspelt noun is only copied."""
    if not (word.islower() and word.endswith(("ed", "ing")) and 4 < len(word) <= LONGEST_VERB):
        return None
    near = {word}
    for _ in range(1 if len(word) < 8 else 2):
        near = {mended for one in near for mended in _slips(one)}
        verbs = [
            one
            for one in near
            if one[-2:] == word[-2:] and lexicon.verb_of(one) and lexicon.zipf(one) >= COMMON
        ]
        if verbs:
            return max(verbs, key=lambda verb: (lexicon.zipf(verb), verb))
    return None


def _slips(word: str) -> Iterator[str]:
    """A letter doubled or undoubled, two letters swapped, or one vowel for another."""
    for place in range(1, len(word) - 1):
        before, letter, after = word[:place], word[place], word[place + 1 :]
        yield before + after if after[0] == letter else before + letter * 2 + after
        yield before + after[0] + letter + after[1:]
        if letter in VOWELS:
            yield from (before + vowel + after for vowel in VOWELS)
