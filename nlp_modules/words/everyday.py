"""Sets of everyday words that exclude each other, and where each set applies.

The opposites, siblings and detail modules draw on the same sets, so that no word belongs to one label.
The notation is explained in the language's everyday.toml.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from nlp_modules.language import Language
from nlp_modules.module import Context
from nlp_modules.story import Clause, Kind, Monotone, Phrase, Role, Story, Word
from nlp_modules.variety import pick
from nlp_modules.word_lists import entries

HUMAN = frozenset({"person", "male", "female"})
# The semantic types that are right often enough to stand in for a noun that is not listed.
TRUSTED = frozenset({"clothing", "building", "time"})
ALONE, ANY = "alone", "any"


class Fits(NamedTuple):
    """A restriction on kinds: "pet vehicle !plural +name"."""

    some: frozenset[str]
    required: frozenset[str]
    banned: frozenset[str]

    @staticmethod
    def read(text: str) -> "Fits":
        names = text.split()
        required, banned = (frozenset(name[1:] for name in names if name[0] == sign) for sign in "+!")
        return Fits(frozenset(name for name in names if name[0] not in "+!"), required, banned)

    def __call__(self, kinds: frozenset[str]) -> bool:
        if self.some and self.some.isdisjoint(kinds):
            return False
        return self.required <= kinds and self.banned.isdisjoint(kinds)


class Contrast(NamedTuple):
    name: str
    groups: Mapping[str, frozenset[str]]
    """Each word that may be brought in, with the words that it does not exclude."""
    words: frozenset[str]
    cues: frozenset[str]
    of: Fits
    guess: Fits | None
    objects: Fits
    where: frozenset[str]
    goals: Fits
    verbs: frozenset[str]
    parents: frozenset[str]
    sure: bool
    bare: bool
    within: int

    @staticmethod
    def read(name: str, fields: Mapping[str, Any]) -> "Contrast":
        def listed(field: str) -> frozenset[str]:
            return frozenset(entries(fields.get(field, "")))

        groups = [entry.split("|") for entry in entries(fields.get("words", ""))]
        return Contrast(
            name,
            {group[0]: frozenset(map(str.lower, group)) for group in groups},
            listed("also") | {word.lower() for group in groups for word in group},
            listed("cues"),
            Fits.read(fields.get("of", "")),
            Fits.read(fields["guess"]) if "guess" in fields else None,
            Fits.read(fields.get("objects", "")),
            listed("where"),
            Fits.read(fields.get("goals", "")),
            listed("verbs"),
            listed("is") | {name},
            fields.get("sure", False),
            fields.get("bare", False),
            fields.get("within", 0),
        )

    def rivals(self, word: str, told: frozenset[str]) -> list[str]:
        """The words that exclude this one, unless the story has them too."""
        return [new for new, group in self.groups.items() if word not in group and group.isdisjoint(told)]

    def is_open(self, story: Story) -> bool:
        """Whether the story says nothing that bears on the choice."""
        return self.words.isdisjoint(story.lemmas) and self.cues.isdisjoint(story.lemmas)


@cache
def contrasts(language: Language, table: str, section: str) -> dict[str, Contrast]:
    return {name: Contrast.read(name, fields) for name, fields in language.table(table)[section].items()}


@cache
def by_word(language: Language, table: str, section: str) -> dict[str, list[Contrast]]:
    index: dict[str, list[Contrast]] = {}
    for contrast in contrasts(language, table, section).values():
        for word in contrast.words:
            index.setdefault(word, []).append(contrast)
    return index


@cache
def listed(language: Language, name: str) -> frozenset[str]:
    return frozenset(entries(language.table("everyday")["lists"][name]))


@cache
def _noun_kinds(language: Language) -> dict[str, frozenset[str]]:
    nouns = by_word(language, "everyday", "nouns")
    return {noun: frozenset({noun}).union(*(own.parents for own in sets)) for noun, sets in nouns.items()}


@cache
def _set_names(language: Language) -> frozenset[str]:
    return frozenset().union(*(own.parents for own in contrasts(language, "everyday", "nouns").values()))


def kinds_of(phrase: Phrase | None, language: Language) -> frozenset[str]:
    """The sets that a phrase's noun is in, the noun itself, and "plural", "owned", "name" or "pronoun"."""
    if phrase is None:
        return frozenset()
    if phrase.tail and phrase.head.lemma in listed(language, "collectives"):
        return kinds_of(phrase.tail[0], language) - {"owned"} | {"plural"}  # a group of *men*
    kinds = _noun_kinds(language).get(phrase.head.lemma) if phrase.kind is Kind.NOUN else None
    if kinds is None:
        # WordNet takes a jumper for a person; one who acts or has a gender is more likely to be one.
        acts = phrase.kind is not Kind.NOUN or phrase.role is Role.SUBJECT or len(phrase.types & HUMAN) > 1
        kinds = phrase.types & (TRUSTED | HUMAN if acts else TRUSTED)
        if phrase.kind is Kind.NOUN and not phrase.fixed:
            kinds |= {phrase.head.lemma} - _set_names(language)
    elif phrase.fixed and "person" not in kinds:
        kinds = frozenset()  # a hot dog is no pet
    kinds = kinds.intersection(*(kinds_of(member, language) for member in phrase.conjuncts))
    if phrase.plural or phrase.conjuncts:
        kinds |= {"plural"}
    if phrase.owner:
        kinds |= {"owned"}
    return kinds if phrase.kind is Kind.NOUN else kinds | {phrase.kind.value}


def is_plain_fact(clause: Clause) -> bool:
    return clause.monotone is Monotone.UP and not clause.modal


def is_free(phrase: Phrase) -> bool:
    """One of the player's own words, in a place where it means what it says."""
    return phrase.head.original and phrase.monotone is Monotone.UP and not phrase.conjuncts


def reword(clause: Clause, phrase: Phrase, word: str) -> Clause:
    return clause.swap(phrase, phrase._replace(head=Word.new(word), pronoun=""))


def is_repeated(phrase: Phrase, clause: Clause) -> bool:
    """Whether the clause speaks of the thing twice, so that one mention cannot change alone."""
    return sum(part.entity == phrase.entity for part in clause.walk()) > 1


class Quality(NamedTuple):
    adjective: Phrase
    bearer: Phrase
    predicate: bool


def qualities(clause: Clause, language: Language) -> Iterator[Quality]:
    """The words that describe something: "a *dark* forest", "the forest was *dark*"."""
    complement, bearer = clause.find(Role.COMPLEMENT), clause.find(Role.OBJECT) or clause.subject
    links = clause.verb.lemma in listed(language, "linking_verbs") and not clause.fixed
    if links and bearer and complement and complement.kind is Kind.ADJECTIVE and is_free(complement):
        yield Quality(complement, bearer, True)
    for phrase in clause.walk():
        if phrase.modifiers and phrase.kind is Kind.NOUN and _is_first_hand(phrase, clause, language):
            parts = (part for part in phrase.modifiers if part.head.original and not part.conjuncts)
            yield from (Quality(part, phrase, False) for part in parts)


def _is_first_hand(phrase: Phrase, clause: Clause, language: Language) -> bool:
    """Where the adjective only recalls an earlier mention, another would point at nothing."""
    recalled = clause.understood or clause.link == "relative"
    if phrase.pronoun or (recalled and phrase.role is Role.SUBJECT):
        return False
    if phrase.monotone is Monotone.DOWN or language.is_quantified(phrase):
        return False
    return not is_repeated(phrase, clause)


def frame_of(clause: Clause, language: Language) -> tuple[Phrase | None, Phrase | None, frozenset[str]]:
    """The doer and the object in either voice, and the object's kinds."""
    doer, patient = (None, clause.subject) if clause.passive else (clause.subject, clause.find(Role.OBJECT))
    return doer, patient, kinds_of(patient, language) | {ANY if patient else ALONE}


def other_verbs(clause: Clause, table: str, context: Context) -> Iterator[tuple[Contrast, str]]:
    """The verbs that exclude the clause's own and take the same phrases."""
    language, verb = context.language, clause.verb.lemma
    if clause.fixed or not clause.verb.original:
        return
    for contrast in by_word(language, table, "verbs").get(verb, ()):
        if _has_frame(clause, contrast, language) and contrast.cues.isdisjoint(context.story.lemmas):
            for new in pick(contrast.rivals(verb, context.story.lemmas), 2, context.story, verb):
                yield contrast, new


def _has_frame(clause: Clause, contrast: Contrast, language: Language) -> bool:
    doer, patient, kinds = frame_of(clause, language)
    if not contrast.objects(kinds) or (doer and not contrast.of(kinds_of(doer, language))):
        return False
    others = [phrase for phrase in clause.phrases if phrase is not doer and phrase is not patient]
    goals = [phrase for phrase in others if phrase.marker in contrast.where]
    if contrast.where and not (goals or contrast.bare):
        return False
    if not all(contrast.goals(goal.types | kinds_of(goal, language)) for goal in goals):
        return False
    tail = patient.tail if patient else ()
    return all(p.marker in contrast.where or _is_setting(p, language) for p in (*others, *tail))


def _is_setting(phrase: Phrase, language: Language) -> bool:
    """A time or place, which suits one verb as well as another."""
    if phrase.role not in (Role.OBLIQUE, Role.ADVERBIAL):
        return False
    located = phrase.marker in listed(language, "locatives") and "place" in phrase.types
    return located or "time" in phrase.types


def words_of(phrases: Iterable[Phrase]) -> set[str]:
    return {word for phrase in phrases for word in (phrase.marker, *phrase.head.lemma.lower().split())}
