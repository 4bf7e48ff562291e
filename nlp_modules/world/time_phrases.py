"""Find the phrases that give a clause's time: "at ten" and "on Saturday" are read, and replaced, as one."""

from collections.abc import Iterator
from typing import NamedTuple

from nlp_modules.language import Language
from nlp_modules.story import Clause, Kind, Monotone, Phrase, Role
from nlp_modules.word_lists import listed
from nlp_modules.world.when import When


class Told(NamedTuple):
    clause: Clause
    phrases: tuple[Phrase, ...]
    text: str
    """In lower case, without commas."""
    when: When

    def retold(self, new: Phrase) -> Clause:
        """The clause with another time. It stands last, unless it would seem to date an inner clause."""
        old, clause = self.phrases[0], self.clause
        for phrase in self.phrases[1:]:
            clause = clause.swap(phrase, None)
        if old.fronted and not any(part.kind is Kind.VERBATIM and part is not old for part in clause.walk()):
            clause = clause.swap(old, None)
            return clause._replace(phrases=(*clause.phrases, new))
        return clause.swap(old, new._replace(role=old.role, fronted=old.fronted))


def times(clause: Clause, language: Language) -> Iterator[Told]:
    """The clause's lengths of time, and its point in time."""
    points: list[Phrase] = []
    for phrase in _circumstances(clause):
        told = _read(clause, (phrase,), language) if _may_be_time(phrase, clause, language) else None
        if told and told.when.length:
            yield told
        elif phrase.role is not Role.OBJECT and (told or "time" in phrase.types):
            points.append(phrase)
    # One phrase that is not understood ("every day", "until June") may change what the others mean.
    if (
        points
        and not _only_tells_the_time(clause, language)
        and (told := _read(clause, tuple(points), language))
    ):
        yield told


def _circumstances(clause: Clause) -> Iterator[Phrase]:
    for phrase in clause.phrases:
        if phrase.role not in (Role.OBLIQUE, Role.ADVERBIAL, Role.OBJECT):
            continue
        yield phrase
        # The parser hangs "in 1999" now on the verb and now on the noun before it.
        if phrase.monotone is Monotone.UP and phrase.types and "time" not in phrase.types:
            yield from (
                part for part in phrase.tail[-1:] if part.role is Role.OBLIQUE and "time" in part.types
            )


def _may_be_time(phrase: Phrase, clause: Clause, language: Language) -> bool:
    if phrase.role is Role.OBJECT:
        return "time" in phrase.types and clause.verb.lemma in listed(language, "time.lasting_verbs")
    if phrase.marker not in language.table("time")["markers"] or (phrase.preverbal and not phrase.types):
        return False
    if "time" in phrase.types or phrase.numeral:
        return True
    # A bare number after these is no hour: "sold at five", "aimed at two".
    counted = phrase.kind is Kind.PRONOUN and clause.verb.lemma in listed(language, "time.aiming_verbs")
    return not (phrase.types or counted or phrase.kind is Kind.NAME)


def _read(clause: Clause, phrases: tuple[Phrase, ...], language: Language) -> Told | None:
    if phrases[0].role is Role.OBJECT:
        text = language.say(phrases[0]._replace(marker=language.table("time")["length_marker"]))
    else:
        text = " ".join(map(language.say, phrases))
    when = language.read_time(text)
    return when and Told(clause, phrases, text.lower().replace(",", ""), when)


def _only_tells_the_time(clause: Clause, language: Language) -> bool:
    """ "It was on a summer evening"."""
    subject = clause.subject
    empty = subject is None or subject.head.lemma in language.words("vague_pronouns")
    return empty and clause.verb.lemma in language.words("stative_verbs")
