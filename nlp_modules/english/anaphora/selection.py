"""What a pronoun's place asks of its referent: in "they laughed" people, in "ate them" things."""

from functools import lru_cache

from nlp_modules.english.anaphora.binding import is_possessive
from nlp_modules.english.data import table
from nlp_modules.english.tokens import Token
from nlp_modules.lexicon import CACHED_WORDS, Lexicon

# WordNet's verb frames, by whether they have "somebody" or "something" in a place.
THING_SUBJECTS = frozenset({1, 3, 4, 5, 6, 10, 11, 12, 34, 35})
PERSON_OBJECTS = frozenset({9, 10, 14, 17, 18, 20, 24, 25, 30})
THING_OBJECTS = frozenset({5, 8, 11, 15, 16, 19, 21, 31})


def animacy_odds(pronoun: Token, lexicon: Lexicon) -> float:
    """How many times better something alive suits the pronoun's place than a thing does."""
    verb = pronoun.head
    if verb is None:
        return 1
    if is_possessive(pronoun):
        return 3 if pronoun.lower != "its" else 1.5
    if pronoun.dep == "dative" or (pronoun.dep == "dobj" and len(verb.all("dobj", "ccomp")) > 1):
        return 4
    if pronoun.dep == "pobj":
        return 0.3 if verb.lower in ("in", "into", "inside", "on", "onto", "through") else 1
    if not verb.is_verb or verb.lemma in ("be", "have", "get", "become"):
        return 1
    subject_odds, object_odds = _verb_odds(verb.lemma, lexicon)
    return (
        subject_odds if pronoun.dep == "nsubj" else object_odds if pronoun.dep in ("dobj", "nsubjpass") else 1
    )


def suits(noun: Token, pronoun: Token, lexicon: Lexicon) -> bool:
    """Whether the noun is just what the verb takes: in "drank it", something to drink."""
    if pronoun.dep not in ("dobj", "nsubjpass") or pronoun.head is None:
        return False
    wanted = table("anaphora")["objects"].get(pronoun.head.lemma)
    return wanted is not None and not lexicon.types(noun.lemma).isdisjoint(wanted.split())


@lru_cache(CACHED_WORDS)
def _verb_odds(verb: str, lexicon: Lexicon) -> tuple[float, float]:
    """For the subject and for the object."""
    thing_subject = person_object = thing_object = 0.0
    senses = lexicon.senses(verb, "v")
    for sense, share in senses:
        frames = sense.frames.get(verb, ())
        thing_subject += share * (not THING_SUBJECTS.isdisjoint(frames))
        person_object += share * (not PERSON_OBJECTS.isdisjoint(frames))
        thing_object += share * (not THING_OBJECTS.isdisjoint(frames))
    subject_odds = 1.1 / (thing_subject + 0.1) if senses else 1
    return subject_odds, (person_object + 0.1) / (thing_object + 0.1)
