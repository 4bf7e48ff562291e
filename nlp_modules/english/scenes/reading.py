"""Read an action as people type it: "they r chatting" gives "chat", and "Tom bought a hat" "buy something".

A fragment defeats the parser, so this goes by the dictionary. Only its common words reach a key.
"""

import re
from difflib import get_close_matches
from functools import cached_property
from typing import NamedTuple
from unicodedata import category, normalize

from nlp_modules.english.data import words
from nlp_modules.english.grammar import is_mass
from nlp_modules.english.lexicon import noun_types
from nlp_modules.english.realise import VOWEL_SOUND
from nlp_modules.english.scenes.actions import Actions, listed
from nlp_modules.english.spelling import RARE, respell
from nlp_modules.errors import NoAction
from nlp_modules.lexicon import Lexicon

WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)?")
MOST_WORDS = 12
LEAST_ZIPF = 2.5
LIKENESS = 0.8
# A noun whose plural is rarer by this much, on the Zipf scale, takes no article.
UNCOUNTED = 1.7
# A verb takes an object in its key if it has one in this share of its uses.
TRANSITIVE_SHARE = 0.6
BREAKS = frozenset({"and", "or", "but", "because", "while", "when", "so", "as"})

NO_VERB = "I can find no action in that, Holmes. Try a word or two, such as “walking” or “taking a photo”."
TOO_LONG = "One action at a time, Holmes, and in a few words."
DENIED = "Tell me what is happening, Holmes, rather than what is not."
VAGUE = "That is a little vague, Holmes. What exactly is someone doing?"
UNFIT = "I would rather not put that in my notebook, Holmes."


class Reading(NamedTuple):
    key: str
    whole: bool = True
    """False if words were dropped that may change what the verb means."""


class Reader:
    def __init__(self, lexicon: Lexicon, actions: Actions) -> None:
        self._lexicon, self._actions = lexicon, actions

    def read(self, text: str) -> Reading:
        plain = "".join(c for c in normalize("NFKD", text) if category(c) not in ("Mn", "Cf"))
        typed = WORD.findall(plain.casefold().replace("’", "'"))
        if len(typed) > MOST_WORDS:
            raise NoAction(TOO_LONG)
        said = [respell(word, "", self._lexicon).lower() for word in typed]
        if any(word in listed("negations") or word.endswith("n't") for word in said):
            raise NoAction(DENIED)
        reading = self._read(said) or self._read([self._mend(word) for word in said])
        if reading is None:
            raise NoAction(NO_VERB)
        # An ordinary word such as "fairy" is an insult only where it is kept.
        if self._is_unfit(said, listed("unfit")) or self._is_unfit(reading.key.split(), words("offensive")):
            raise NoAction(UNFIT)
        return reading

    def _is_unfit(self, said: list[str], unfit: frozenset[str]) -> bool:
        lexicon = self._lexicon
        return any(unfit & {word, lexicon.verb_of(word), lexicon.noun_of(word)} for word in said)

    def _read(self, said: list[str]) -> Reading | None:
        copula = False
        for place, word in enumerate(said):
            before, rest = said[place - 1] if place else "", said[place + 1 :]
            if word in listed("subjects") | listed("auxiliaries") | listed("determiners"):
                copula |= self._lexicon.verb_of(word) == "be" or word in ("be", "r") or "'" in word
            elif copula and not word.endswith("ing") and (state := self._state("be", [word, *rest])):
                return state
            elif (verb := self._verb(word, before, rest)) and not (copula and self._is_noun_after(before)):
                return self._action(verb, rest)
        return self._state("be", said) if len(said) <= 2 else None

    def _is_noun_after(self, word: str) -> bool:
        return word in listed("determiners") or word in words("prepositions") - {"to"}

    def _verb(self, word: str, before: str, rest: list[str]) -> str | None:
        """The word's lemma, if it is a verb here."""
        lexicon = self._lexicon
        lemma = self._lemma(word)
        if lemma is None or (before in listed("determiners") - listed("subjects")):
            return None
        if not rest and not before and word.endswith("ed") and self._actions.find("be", [word]):
            return None
        if before in listed("subjects") | listed("auxiliaries"):
            return lemma
        following = rest[0] if rest else ""
        # A subject that could be a verb too: "Mark walks", "dogs are barking".
        if following in listed("auxiliaries") - {"to"} and word != self._actions.gerund(lemma):
            return None
        if word not in (lemma, *lexicon.forms(lemma, "v").get("VBZ", ())):
            return lemma
        as_noun, as_verb = lexicon.uses(lemma, "n"), lexicon.uses(lemma, "v")
        if (as_noun > as_verb or lexicon.first_name(word) is not None) and self._lemma(following):
            return lemma if self._is_listed(lemma, [following]) else None
        rival = max(as_noun, lexicon.uses(lemma, "a"))
        return lemma if self._actions.find(lemma, rest) or rival <= 3 * as_verb + 1 else None

    def _is_listed(self, verb: str, rest: list[str]) -> bool:
        wording = self._actions.find(verb, rest)
        return bool(wording and wording.needs)

    def _lemma(self, word: str) -> str | None:
        """The commoner reading wins: "saw" is "see", but "lay" and "feed" are themselves."""
        lexicon = self._lexicon
        readings = {word, lexicon.verb_of(word) or word, self._common_forms.get(word, word)}
        verbs = [one for one in readings if lexicon.forms(one, "v")]
        lemma = max(verbs, key=lambda one: (lexicon.uses(one, "v"), lexicon.zipf(one), one), default=None)
        common = lemma and max(lexicon.zipf(lemma), lexicon.zipf(self._actions.gerund(lemma))) >= LEAST_ZIPF
        return lemma if common else None

    @cached_property
    def _common_forms(self) -> dict[str, str]:
        """The lexicon keeps one lemma a form, and for "singing" that may be "singe"."""
        verbs = sorted({key.split()[0] for key in self._actions.line_of} | listed("vague_verbs"))
        tables = {verb: [[verb], *self._lexicon.forms(verb, "v").values()] for verb in verbs}
        return {form: verb for verb, forms in tables.items() for spellings in forms for form in spellings}

    def _mend(self, word: str) -> str:
        lexicon = self._lexicon
        if word.endswith("in") and self._lemma(f"{word}g"):
            return f"{word}g"
        if len(word) < 4 or lexicon.zipf(word) >= RARE or lexicon.first_name(word) is not None:
            return word
        states = (one for wording in self._actions.wordings("be") for one in wording.needs)
        forms = [form for form in (*self._common_forms, *states) if form[0] == word[0]]
        return next(iter(get_close_matches(word, forms, 1, LIKENESS)), word)

    def _state(self, verb: str, rest: list[str]) -> Reading | None:
        """ "Is very happy", "is in danger", "gets wet"."""
        if (wording := self._actions.find(verb, rest)) and wording.needs:
            return Reading(wording.key)
        word = next((word for word in rest if word not in listed("degrees")), "")
        lexicon = self._lexicon
        senses = lexicon.senses(word, "a")
        rival = max(
            lexicon.uses(word, "n"), lexicon.uses(word, "r"), lexicon.uses(self._lemma(word) or "", "v") / 4
        )
        if senses and lexicon.zipf(word) >= RARE and lexicon.uses(word, "a") >= rival and word.isalpha():
            return Reading(f"{verb} {word}", word == rest[-1])
        return None

    def _action(self, verb: str, rest: list[str]) -> Reading:
        rest = rest[: next((place for place, word in enumerate(rest) if word in BREAKS), len(rest))]
        if inner := self._chained(verb, rest):
            return inner
        if verb in ("feel", "look", "seem") and (state := self._state("be", rest)):
            return state
        said = [self._near(word, verb) for word in rest]
        noun = self._object(rest)
        person = "person" in noun_types(noun, self._lexicon) or bool(set(rest[:1]) & listed("people"))
        filler = "someone" if person else "something" if rest and self._has_object(rest) else ""
        wording = self._actions.find(verb, said, filler)
        if wording and wording.needs:
            return Reading(wording.key)
        if phrasal := self._phrasal(verb, rest):
            return phrasal
        vague = verb in listed("vague_verbs")
        if vague and noun and not person:
            return Reading(f"{verb} {self._with_article(noun)}", rest[-1].startswith(noun))
        if verb in ("get", "become", "stay", "keep") and (state := self._state(verb, rest)):
            return state
        if verb in listed("empty_verbs"):
            raise NoAction(VAGUE)
        whole = not (vague and self._actions.content(rest))
        return Reading(wording.key if wording else self._with_placeholder(verb), whole)

    def _chained(self, verb: str, rest: list[str]) -> Reading | None:
        """ "Has paid" and "went shopping" are their second verbs; "trying to escape" needs both."""
        infinitive = rest[:1] == ["to"]
        word, *after = rest[infinitive:] or [""]
        if verb == "have" and word == "been":
            return self._read(rest)
        if (lemma := self._lemma(word)) is None or self._is_listed(verb, rest):
            return None
        forms = self._lexicon.forms(lemma, "v")
        if infinitive and word == lemma and self._lexicon.uses(lemma, "v") > self._lexicon.uses(lemma, "n"):
            inner = self._action(lemma, after)
            if verb in listed("leading_verbs") or verb == "have":
                return inner
            return Reading(f"{verb} to {inner.key}", inner.whole) if verb in listed("aiming_verbs") else None
        led = verb in listed("leading_verbs") and word in forms.get("VBG", ())
        perfect = verb == "have" and word in forms.get("VBN", ())
        return self._action(lemma, after) if led or perfect else None

    def _near(self, word: str, verb: str) -> str:
        """A misspelt word of one of the verb's listed wordings."""
        if self._lexicon.zipf(word) >= RARE:
            return word
        needed = sorted({one for wording in self._actions.wordings(verb) for one in wording.needs})
        return next(iter(get_close_matches(word.removesuffix("s"), needed, 1, LIKENESS - 0.05)), word)

    def _phrasal(self, verb: str, rest: list[str]) -> Reading | None:
        """A verb of the dictionary with its particle or preposition: "break in", "rely on something"."""
        own = [word for word in rest if word not in listed("placeholders")]
        word = own[0] if own else ""
        senses = self._lexicon.senses(phrasal := f"{verb} {word}", "v")
        followed = bool(word) and rest[-1] != word
        if word in listed("particles") or (word in words("particles") and not followed):
            if not senses:
                return None
            transitive = not {1, 2} & set(senses[0][0].frames.get(phrasal, ()))
            return Reading(f"{verb} something {word}" if transitive else phrasal)
        if word in words("prepositions") and followed and rest[0] == word and not self._actions.find(verb):
            if verb in ("go", "come") and word == "to" and (place := self._object(rest[1:])):
                return Reading(
                    f"{phrasal} {place if place in listed('bare_places') else self._with_article(place)}"
                )
            return Reading(f"{phrasal} something") if senses else None
        return None

    def _has_object(self, rest: list[str]) -> bool:
        return rest[0] in listed("placeholders") | listed("determiners") or bool(self._object(rest))

    def _object(self, rest: list[str]) -> str:
        """The lemma of the last common noun before any preposition. A name is none."""
        lexicon, found = self._lexicon, ""
        for word in rest:
            if word in words("prepositions") or word in listed("particles"):
                break
            noun = word if word in words("plural_nouns") else lexicon.noun_of(word) or word
            if word in listed("determiners") | listed("placeholders") | words("function_words"):
                continue
            as_noun = lexicon.uses(noun, "n")
            named = lexicon.first_name(word) is not None and as_noun < 3
            rival = max(lexicon.uses(word, "a"), lexicon.uses(word, "r"))
            if lexicon.senses(noun, "n") and lexicon.zipf(noun) >= RARE and not named and as_noun >= rival:
                found = noun if noun.isalpha() and len(noun) > 2 else found
        return found

    def _with_article(self, noun: str) -> str:
        """It depends on the noun alone, so that "a shoe" and "her shoes" are one action."""
        lexicon = self._lexicon
        plural = lexicon.forms(noun, "n").get("NNS", [noun])[0]
        types = lexicon.types(noun)
        many = noun in words("plural_nouns") or lexicon.zipf(plural) > lexicon.zipf(noun)
        said = plural if many and noun not in words("plural_nouns") else noun
        if "body" in types or noun in listed("owned"):
            return f"their {said}"
        return said if many else with_article(noun, lexicon)

    def _with_placeholder(self, verb: str) -> str:
        people, objects = self._actions.count(verb, "object")
        _, alone = self._actions.count(verb, "intransitive subject")
        frames = self._lexicon.senses(verb, "v")[0][0].frames.get(verb, ())
        stands_alone = verb in words("whole_alone") | listed("weather_verbs")
        if stands_alone or (objects <= TRANSITIVE_SHARE * (objects + alone) and {1, 2, 4, 22} & set(frames)):
            return verb
        human = 2 * people > objects if objects else 8 not in frames
        return f"{verb} {'someone' if human else 'something'}"


def with_article(noun: str, lexicon: Lexicon) -> str:
    plural = lexicon.forms(noun, "n").get("NNS", [noun])[0]
    uncounted = lexicon.zipf(noun) - lexicon.zipf(plural) > UNCOUNTED or plural == noun
    if is_mass(noun) or uncounted or noun in words("plural_nouns"):
        return noun
    return f"{'an' if VOWEL_SOUND.match(noun) else 'a'} {noun}"
