"""Slips of spelling in a write-in: "dismantaling" is mended, and a word in doubt is put to the player."""

from string import ascii_lowercase

from nlp_modules.english.data import words
from nlp_modules.english.scenes.actions import listed
from nlp_modules.english.spelling import RARE
from nlp_modules.errors import NoAction
from nlp_modules.lexicon import Lexicon

LEAST_ZIPF = 2.2
# So common a word is English, though WordNet may lack it: "whether", "everything".
EVERYDAY = 4.6
# A slip is mended if one word is so much commoner, on the Zipf scale, than any other as near.
CLEAR_LEAD = 0.8
SHORTEST, LONGEST = 4, 20


def is_word(word: str, lexicon: Lexicon) -> bool:
    if not (word.isascii() and word.isalpha()):
        return False
    if (
        word in words("function_words")
        or word in words("prepositions")
        or word in listed("placeholders") | listed("conditions")
    ):
        return True
    lemmas = {word, lexicon.verb_of(word) or word, lexicon.noun_of(word) or word}
    known = any(lexicon.senses(lemma, pos) for lemma in lemmas for pos in ("n", "v", "a", "r"))
    named = lexicon.first_name(word) is not None or lexicon.named(word)
    return len(word) > 1 and lexicon.zipf(word) >= (
        LEAST_ZIPF if known else float("inf") if named else EVERYDAY
    )


def mend(word: str, lexicon: Lexicon) -> str:
    if word.endswith("in") and lexicon.verb_of(f"{word}g") and not is_word(word, lexicon):
        return f"{word}g"
    named = lexicon.first_name(word) is not None or lexicon.named(word)
    if named or not word.isalpha() or lexicon.zipf(word) >= RARE or is_word(word, lexicon):
        return word
    best, *others = _near(word, lexicon) or [word]
    rival = lexicon.zipf(others[0]) if others else LEAST_ZIPF
    return best if lexicon.zipf(best) - rival >= CLEAR_LEAD else word


def unknown(word: str, lexicon: Lexicon) -> NoAction:
    near = " or ".join(f"“{one}”" for one in _near(word, lexicon)[:2] if one not in words("offensive"))
    advice = f"Did you mean {near}?" if near else "Check its spelling, or try a plainer one."
    return NoAction(f"I do not know the word “{word}”, Holmes. {advice}")


def _near(word: str, lexicon: Lexicon) -> list[str]:
    """Words with a letter more, less, changed or moved, the commonest first. The first letter is trusted."""
    if not SHORTEST <= len(word) <= LONGEST:
        return []
    found = set()
    for place in range(1, len(word) + 1):
        before, after = word[:place], word[place:]
        found |= {before + after[1:], before + after[1:2] + after[:1] + after[2:]}
        found |= {before + letter + end for letter in ascii_lowercase for end in (after, after[1:])}
    real = (one for one in found if lexicon.zipf(one) >= LEAST_ZIPF and is_word(one, lexicon))
    return sorted(real, key=lambda one: (-lexicon.zipf(one), one))
