"""What the modules that swap one word have in common: which words may go, and which may come."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache

from nlp_modules.language import Language
from nlp_modules.lexicon import CACHED_WORDS, Pos, Sense
from nlp_modules.story import Clause, Kind, Phrase, Role

# A sense from WordNet must have this much of the old word's use in its clause, and of the new word's.
OLD_SHARE = 0.7
NEW_SHARE = 0.6
# A new word that is rarer than this, on the Zipf scale, sounds bookish.
LEAST_ZIPF = 3.8
# A listed swap asks little of a sense's share. It stops when ratings have taken this much from the sense.
OVERRULED = 0.4
PARTS: tuple[Pos, ...] = ("n", "v", "a", "r")


def free_nouns(clause: Clause, language: Language) -> Iterator[Phrase]:
    """The player's own common nouns that mean what they mean alone, each at its first mention."""
    said = [phrase.head.lemma for phrase in clause.walk() if not phrase.pronoun]
    seen = set()
    for phrase in _reachable(clause.phrases, language.table("templates")["partitive"]):
        noun = phrase.head
        if phrase.kind is not Kind.NOUN or not noun.original or noun.lemma in seen:
            continue
        if phrase.fixed and not _is_aged(phrase, language):
            continue
        seen.add(noun.lemma)
        compound = any(part.role is Role.COMPOUND for part in phrase.modifiers)
        titled = noun.text.istitle()  # Mother, the Queen
        if not (compound or titled or said.count(noun.lemma) > 1 or _hides_number(phrase, language)):
            yield phrase


def _is_aged(phrase: Phrase, language: Language) -> bool:
    """The dictionary has "little girl" as one word, but she is a girl all the same."""
    ages = listed("ages", language)
    return "person" in phrase.types and any(part.head.lemma in ages for part in phrase.modifiers[-1:])


def _hides_number(phrase: Phrase, language: Language) -> bool:
    """The parser cannot tell whether "the sheep" is one or many."""
    noun = phrase.head.lemma
    unmarked = language.lexicon.forms(noun, "n").get("NNS", ("",))[0] == noun and not phrase.plural
    return unmarked and "animal" in phrase.types and (language.is_definite(phrase) or bool(phrase.numeral))


def _reachable(phrases: tuple[Phrase, ...], partitive: str) -> Iterator[Phrase]:
    """Not what follows "of": a cup of tea is no cup of a drink, nor a pack of wolves a pack of animals."""
    for phrase in phrases:
        if phrase.marker != partitive and phrase.role is not Role.APPOSITION:
            yield phrase
            yield from _reachable(phrase.tail, partitive)


def is_set_phrase(phrase: Phrase, language: Language) -> bool:
    """A count noun with no article: "by train", "at school", "go to bed"."""
    bare = not (phrase.determiner or phrase.owner or phrase.numeral or phrase.plural)
    return bare and phrase.head.lemma not in language.words("mass_nouns")


def renamed(phrase: Phrase, noun: str, language: Language) -> Phrase | None:
    """None where a mass noun would have to be counted: "a beer" gives no "an alcohol"."""
    mass = language.words("mass_nouns")
    counted = phrase.plural or phrase.numeral or phrase.determiner in listed("articles", language)
    if noun in mass and phrase.head.lemma in mass and counted:
        return None
    return language.rename(phrase, noun)


@lru_cache(CACHED_WORDS)
def everyday_words(name: str, pos: Pos, language: Language) -> tuple[str, ...]:
    """The words of a sense that are plain and inoffensive, and will be read in that sense."""
    sense = language.lexicon.sense(name)
    return () if sense.usage else tuple(w for w in sense.words if _is_everyday(w, pos, sense, language))


def _is_everyday(word: str, pos: Pos, sense: Sense, language: Language) -> bool:
    lexicon = language.lexicon
    if not (word.isalpha() and word.islower()) or lexicon.zipf(word) < LEAST_ZIPF:
        return False
    if word in language.words("offensive") or word in listed("unwanted", language):
        return False
    # "Have" is a frequent word, but a rare noun.
    uses = {part: sum(own.words[word] for own, _ in lexicon.senses(word, part)) for part in PARTS}
    return uses[pos] >= max(2, *uses.values()) and lexicon.share(word, pos, sense.name) >= NEW_SHARE


def differs(old: str, new: str) -> bool:
    """Another spelling ("neighbor") says nothing new."""
    return old[:4] != new[:4]


def is_overruled(lemma: str, pos: Pos, senses: Iterable[str], language: Language) -> bool:
    shifts = language.senses.shifts(lemma, pos)
    return bool(shifts) and sum(shifts.get(sense, 0) for sense in senses) <= -OVERRULED


def likeliest(shares: Mapping[str, float], least: float = 0) -> str | None:
    best = max(shares, key=shares.__getitem__, default=None)
    return best if best and shares[best] >= least else None


@cache
def listed(name: str, language: Language) -> frozenset[str]:
    return frozenset(language.table("substitutes")[name].split())


def mentions(clause: Clause, word: str, *, besides: str) -> bool:
    """Whether the word or one of its family is there already: no "drank a drink", no "the killer killed"."""
    said = (clause.verb.lemma, *(phrase.head.lemma for phrase in clause.walk()))
    return any(own != besides and (own.startswith(word) or own == word[:-2]) for own in said)
