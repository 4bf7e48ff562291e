"""The noun of an action, which is worded by the noun alone, so that "a shoe" and "her shoes" are one."""

from nlp_modules.english.data import words
from nlp_modules.english.grammar import is_mass
from nlp_modules.english.realise import VOWEL_SOUND
from nlp_modules.english.scenes.actions import listed
from nlp_modules.english.spelling import RARE
from nlp_modules.lexicon import Lexicon

# A noun whose plural is rarer by this much, on the Zipf scale, takes no article.
UNCOUNTED = 1.7


def object_in(said: list[str], lexicon: Lexicon) -> str:
    """The lemma of the last common noun before any preposition, or "". A name is none."""
    found = ""
    for word in said:
        if word in words("prepositions") or word in listed("particles"):
            break
        if word in listed("determiners") | listed("placeholders") | words("function_words"):
            continue
        noun = word if word in words("plural_nouns") else lexicon.noun_of(word) or word
        uses = lexicon.uses(noun, "n")
        named = lexicon.first_name(word) is not None and uses < 3
        common = noun.isalpha() and len(noun) > 2 and lexicon.zipf(noun) >= RARE and lexicon.senses(noun, "n")
        if common and not named and uses >= max(lexicon.uses(word, "a"), lexicon.uses(word, "r")):
            found = noun
    return found


def owned(noun: str, lexicon: Lexicon) -> str | None:
    """Such as "their eyes"."""
    return next((f"their {one}" for one in (noun, _plural(noun, lexicon)) if one in listed("owned")), None)


def as_object(noun: str, lexicon: Lexicon) -> str:
    plural = _plural(noun, lexicon)
    if "instrument" in lexicon.types(noun):
        return f"the {noun}"
    usual = plural if lexicon.zipf(plural) > lexicon.zipf(noun) else with_article(noun, lexicon)
    return owned(noun, lexicon) or usual


def with_article(noun: str, lexicon: Lexicon) -> str:
    plural = _plural(noun, lexicon)
    uncounted = plural == noun or lexicon.zipf(noun) - lexicon.zipf(plural) > UNCOUNTED
    return noun if uncounted or is_mass(noun) or noun in listed("bare_nouns") else indefinite(noun)


def indefinite(said: str) -> str:
    return f"{'an' if VOWEL_SOUND.match(said) else 'a'} {said}"


def _plural(noun: str, lexicon: Lexicon) -> str:
    return noun if noun in words("plural_nouns") else lexicon.forms(noun, "n").get("NNS", [noun])[0]
