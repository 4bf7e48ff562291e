"""Read an action as people type it: "they r chatting" gives "chat", and "Tom bought a hat" "buy something".

A fragment defeats the parser, so this goes by the dictionary. Only its common words reach a key.
"""

import re
from difflib import get_close_matches
from functools import cached_property
from typing import NamedTuple
from unicodedata import category, normalize

from nlp_modules.english.data import words
from nlp_modules.english.lexicon import noun_types
from nlp_modules.english.scenes.actions import Actions, listed, other_object
from nlp_modules.english.scenes.nouns import as_object, object_in, owned
from nlp_modules.english.scenes.propriety import is_condition, is_unfit
from nlp_modules.english.spelling import RARE, respell
from nlp_modules.errors import NoAction
from nlp_modules.lexicon import Lexicon

WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)?")
MOST_WORDS = 12
LEAST_ZIPF = 2.5
LIKENESS, NOUN_LIKENESS = 0.8, 0.66
# WordNet's frames, by their numbers.
INTRANSITIVE, WITH_THING = frozenset({1, 2, 4, 22}), 8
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
        if is_unfit(said, reading.key, self._lexicon) and reading.key not in self._actions.line_of:
            raise NoAction(UNFIT)
        return reading

    def _read(self, said: list[str]) -> Reading | None:
        copula = False
        for place, word in enumerate(said):
            before, rest = said[place - 1] if place else "", said[place + 1 :]
            if word in listed("subjects") | listed("auxiliaries") | listed("determiners"):
                copula |= (
                    self._lexicon.verb_of(word) == "be"
                    or word in ("be", "r")
                    or word.endswith(("'s", "'re", "'m"))
                )
            elif copula and not word.endswith("ing") and (state := self._state("be", [word, *rest])):
                return state
            elif (verb := self._verb(word, before, rest)) and not (
                copula and self._is_told_of(word, verb, before)
            ):
                return self._action(verb, rest)
        return self._state("be", said) if len(said) <= 2 else None

    def _is_told_of(self, word: str, verb: str, before: str) -> bool:
        """After "is", a noun or an adjective: "is in the park", "is black"."""
        bare = word == verb and word not in self._lexicon.forms(verb, "v").get("VBN", ())
        return before != "to" and (bare or before in listed("determiners") | words("prepositions"))

    def _verb(self, word: str, before: str, rest: list[str]) -> str | None:
        """The word's lemma, if it is a verb here."""
        lexicon = self._lexicon
        lemma = self._lemma(word)
        if lemma is None or (before in listed("determiners") - listed("subjects")):
            return None
        if not rest and not before and word.endswith("ed") and self._actions.find("be", [word]):
            return None
        unlisted = word.endswith("ing") and not rest and not self._actions.wordings(lemma)
        if unlisted and 2 * lexicon.uses(word, "a") > lexicon.uses(lemma, "v") + 4:
            return None  # "interesting"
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
        if word == lemma and lexicon.noun_of(before):  # "dogs bark"
            return lemma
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
        return Reading(f"{verb} {word}", word == rest[-1]) if is_condition(word, self._lexicon) else None

    def _action(self, verb: str, rest: list[str]) -> Reading:
        rest = rest[: next((place for place, word in enumerate(rest) if word in BREAKS), len(rest))]
        if inner := self._chained(verb, rest):
            return inner
        if verb in ("feel", "look", "seem") and (state := self._state("be", rest)):
            return state
        said = [self._near(word, verb) for word in rest]
        noun, filler = object_in(rest, self._lexicon), self._filler(rest)
        wording = self._actions.find(verb, said, filler or ("something" if rest else ""))
        if wording and wording.needs:
            return Reading(wording.key)
        if entry := self._light(verb, rest) or self._idiom(verb, rest) or self._phrasal(verb, rest):
            return entry
        vague = verb in listed("vague_verbs")
        if own := "body" in self._lexicon.types(noun) and owned(noun, self._lexicon):
            return Reading(f"{verb} {own}")
        if vague and noun and filler != "someone" and "body" not in self._lexicon.types(noun):
            return Reading(f"{verb} {as_object(noun, self._lexicon)}", rest[-1].startswith(noun))
        if verb in ("get", "become", "stay", "keep") and (state := self._state(verb, rest)):
            return state
        if verb in listed("empty_verbs"):
            raise NoAction(VAGUE)
        key = wording.key if wording else self._with_placeholder(verb)
        whole = not (vague and self._actions.content(rest))
        return Reading(other_object(key) if filler and filler not in key else key, whole)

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
        if self._lexicon.zipf(word) >= RARE or self._lexicon.knows(self._lexicon.noun_of(word) or word, "n"):
            return word
        needed = sorted({one for wording in self._actions.wordings(verb) for one in wording.needs})
        return next(iter(get_close_matches(word.removesuffix("s"), needed, 1, NOUN_LIKENESS)), word)

    def _light(self, verb: str, rest: list[str]) -> Reading | None:
        """To have a chat, or to go for a swim, is just to chat or to swim."""
        opening = [verb, *rest[:-1]]
        light = opening in (["have", "a"], ["take", "a"], ["go", "for", "a"])
        wording = self._actions.find(rest[-1]) if light else None
        return (
            Reading(wording.key)
            if wording and wording.key == rest[-1] and "thing" not in self._lexicon.types(rest[-1])
            else None
        )

    def _idiom(self, verb: str, rest: list[str]) -> Reading | None:
        """An entry of the dictionary with a noun in it: "kick the bucket"."""
        entry = " ".join([verb, *rest])
        known = object_in(rest, self._lexicon) and self._lexicon.senses(entry, "v")
        return Reading(entry) if known else None

    def _phrasal(self, verb: str, rest: list[str]) -> Reading | None:
        """An entry with a particle or a preposition: "break in", "rely on someone"."""
        lexicon = self._lexicon
        word = next((word for word in rest if word not in listed("placeholders")), "")
        if rest and rest[-1] in words("particles") and words("prepositions").isdisjoint(rest[:-1]):
            word = rest[-1]  # "puts her coat on"
        senses = lexicon.senses(phrasal := f"{verb} {word}", "v")
        followed = bool(word) and rest[-1] != word
        loose = word in words("particles") and (not followed or verb in listed("particle_verbs"))
        if senses and (word in listed("particles") or loose):
            alone = any(INTRANSITIVE.intersection(sense.frames.get(phrasal, ())) for sense, _ in senses)
            has_object = rest[0] != word or object_in(rest[1:], lexicon)
            return Reading(phrasal if alone and not has_object else f"{verb} something {word}")
        if word not in words("prepositions") or not followed or rest[0] != word or self._actions.find(verb):
            return None
        filler, place = self._filler(rest[1:]), object_in(rest[1:], lexicon)
        if verb == "go" and word == "to":
            named = place if place in listed("bare_places") else as_object(place, lexicon)
            return Reading(f"go to {named}" if filler == "something" else "go somewhere")
        return Reading(f"{phrasal} {filler or 'something'}") if senses else None

    def _filler(self, rest: list[str]) -> str:
        """The placeholder for the object that was typed; "" if there is none, or it may be either."""
        lexicon = self._lexicon
        if noun := object_in(rest, lexicon):
            types = noun_types(noun, lexicon)
            return "someone" if "person" in types else "" if types & {"animal", "group"} else "something"
        first = rest[0] if rest else ""
        named = lexicon.first_name(first) is not None and first not in words("function_words")
        return "someone" if first in listed("people") or (named and not lexicon.senses(first, "r")) else ""

    def _with_placeholder(self, verb: str) -> str:
        people, objects = self._actions.count(verb, "object")
        _, alone = self._actions.count(verb, "intransitive subject")
        frames = self._lexicon.senses(verb, "v")[0][0].frames.get(verb, ())
        stands_alone = verb in words("whole_alone") | listed("weather_verbs")
        if stands_alone or (
            objects <= TRANSITIVE_SHARE * (objects + alone) and INTRANSITIVE.intersection(frames)
        ):
            return verb
        human = 2 * people > objects if objects else WITH_THING not in frames
        return f"{verb} {'someone' if human else 'something'}"
