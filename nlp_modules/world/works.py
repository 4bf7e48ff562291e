"""Find a work and its maker: "Munch's painting", "a novel by Dickens", "a Mozart sonata", "Hamlet"."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from nlp_modules.language import Language
from nlp_modules.story import Clause, Kind, Phrase, Role, Word
from nlp_modules.world.celebrities import Celebrity, celebrities, plain


class Work(NamedTuple):
    phrase: Phrase
    """As it stands in the clause."""
    noun: str
    title: Phrase | None
    maker: Phrase
    famous: Celebrity | None
    credit: str
    """How the maker is known: "by", "owner", "compound", "name", "title"; "perhaps" for a possible owner."""


@cache
def genres(language: Language) -> dict[str, Mapping[str, Any]]:
    """Each noun for a work, with the verb for making one and the trades that do."""
    return {
        noun: genre
        for genre in language.table("knowledge")["works"].values()
        for noun in genre["nouns"].split()
    }


@cache
def titles(language: Language) -> dict[str, tuple[str, str, str]]:
    """Each famous title as it is looked up, with its spelling, its noun and its maker."""
    listed = language.table("knowledge")["titles"]
    return {_key(title, language): (title, noun, maker) for title, (noun, maker) in listed.items()}


def name_phrase(name: str, role: Role = Role.SUBJECT, marker: str = "") -> Phrase:
    return Phrase(role, Kind.NAME, Word.new(name), marker)


def works(clause: Clause, language: Language) -> Iterator[Work]:
    for phrase in clause.walk():
        if phrase.pronoun or phrase.conjuncts or phrase.role is Role.APPOSITION:
            continue
        work = None
        if phrase.kind is Kind.NOUN and phrase.head.lemma in genres(language):
            work = _described(phrase, clause, language)
        elif phrase.head.text[:1].isupper():
            work = _titled(phrase, clause, language) or _by_name_alone(phrase, language)
        if work and not _is_sham(phrase, language):
            yield work


def _key(title: str, language: Language) -> str:
    return plain(title).removeprefix(f"{language.table('places')['definite_article']} ")


def _is_sham(phrase: Phrase, language: Language) -> bool:
    return any(part.head.lemma in language.words("privative") for part in phrase.modifiers)


def _byline(phrase: Phrase, clause: Clause, language: Language) -> Phrase | None:
    """The parser hangs "by Dickens" on the novel or on the reading; in a passive it names the reader."""
    following: tuple[Phrase, ...] = ()
    if phrase.role is Role.OBJECT and not clause.passive and phrase in clause.phrases:
        following = clause.phrases[clause.phrases.index(phrase) + 1 :][:1]
    marker = language.table("knowledge")["templates"]["by"]
    for part in (*phrase.tail, *following):
        if part.marker == marker and part.kind is Kind.NAME and not (part.determiner or part.conjuncts):
            known = "person" in part.types or celebrities(language).find(part.head.lemma)
            return part if known else None
    return None


def _described(phrase: Phrase, clause: Clause, language: Language) -> Work | None:
    noun, find = phrase.head.lemma, celebrities(language).find
    genre = genres(language)[noun]
    title = next((p for p in phrase.tail if p.role is Role.APPOSITION and p.kind is Kind.NAME), None)
    if title and (title.conjuncts or title.tail):
        return None
    if maker := _byline(phrase, clause, language):
        return Work(phrase, noun, title, maker, find(maker.head.lemma), "by")
    for credit, maker in (("owner", phrase.owner), ("compound", (*phrase.modifiers[-1:], None)[0])):
        if maker is None or maker.kind is not Kind.NAME or maker.conjuncts:
            continue
        if famous := find(maker.head.lemma):
            return (
                Work(phrase, noun, title, maker, famous, credit) if famous.trade in genre["trades"] else None
            )
        if (
            credit == "owner"
            and "person" in maker.types
            and not (title and _key(title.head.lemma, language) in titles(language))
        ):
            if genre.get("owned"):
                return None if phrase.modifiers else Work(phrase, noun, title, maker, None, "perhaps")
            return Work(phrase, noun, title, maker, None, credit) if title else None
    return None


def _by_name_alone(phrase: Phrase, language: Language) -> Work | None:
    """ "They stole a Rembrandt"."""
    famous = celebrities(language).find(phrase.head.lemma)
    noun = famous and language.table("knowledge")["trades"][famous.trade].get("work")
    if not noun or not phrase.determiner or phrase.role is Role.COMPLEMENT:
        return None
    return Work(phrase, noun, None, name_phrase(phrase.head.lemma), famous, "name")


def _titled(phrase: Phrase, clause: Clause, language: Language) -> Work | None:
    known = titles(language).get(_key(phrase.head.text, language))
    if known is None or phrase.modifiers:
        return None
    spelling, noun, name = known
    famous, title = celebrities(language).find(name), name_phrase(spelling)
    if maker := phrase.owner or _byline(phrase, clause, language):
        credited = celebrities(language).find(maker.head.lemma) == famous
        return Work(phrase, noun, title, maker, famous, "title") if credited else None
    verbs = language.table("knowledge")["title_verbs"][noun].split()
    undergoes = phrase.role is (Role.SUBJECT if clause.passive else Role.OBJECT)
    has_article = _key(spelling, language) != plain(spelling)
    said_article = phrase.determiner == language.table("places")["definite_article"] or plain(
        phrase.head.text
    ) == plain(spelling)
    if undergoes and clause.verb.lemma in verbs and (said_article if has_article else not phrase.determiner):
        return Work(phrase, noun, title, name_phrase(name), famous, "title")
    return None
