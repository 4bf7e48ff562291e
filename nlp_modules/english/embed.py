"""Make one clause a part of another: "Tom opened the box *after he found it*"."""

from collections import Counter

from nlp_modules.english.data import words
from nlp_modules.english.grammar import definite
from nlp_modules.english.realise import Realiser
from nlp_modules.story import NOWHERE, Clause, Kind, Phrase, Role, Word


def embed(clause: Clause, marker: str, host: Clause, *, realiser: Realiser) -> Phrase | None:
    """A phrase for the end of the host; None if the two would leave it unclear who is meant."""
    if not (clause.subject and host.subject) or _loose_pronouns(clause) != _loose_pronouns(host) - {"it"}:
        return None
    known = {part.entity: part for part in host.walk() if part.nominal and part.entity != NOWHERE}
    pronouns = {entity: _pronoun(part) for entity, part in known.items()}
    rivals = Counter(pronouns.values())
    seen: set[int] = set()

    def refer(phrase: Phrase) -> Phrase:
        if phrase.head.lemma in words("reflexives"):
            return phrase
        earlier, pronoun = known.get(phrase.entity), pronouns.get(phrase.entity, "")
        # Of two things that could be "it", a reader takes the host's object.
        clear = rivals[pronoun] == 1 or (pronoun == "it" and earlier is host.find(Role.OBJECT))
        if earlier and pronoun and clear and _is_same(phrase, earlier):
            seen.add(phrase.entity)
            return phrase._replace(pronoun=pronoun)
        if earlier and _is_same(phrase, earlier):
            phrase = definite(phrase)
        return phrase._replace(owner=phrase.owner and refer(phrase.owner))

    referring = clause._replace(phrases=tuple(map(refer, clause.phrases)))
    # "Priya left after locking the door" needs no pronoun, and so no gender.
    has_pronoun = clause.subject.entity in seen or clause.subject.head.lemma in words("personal_pronouns")
    gerund = _is_same(clause.subject, host.subject) and not has_pronoun
    if gerund and clause.subject.kind is Kind.PRONOUN and clause.subject.head != host.subject.head:
        return None  # "someone" twice may be two people
    if gerund:
        seen.add(clause.subject.entity)  # "after finishing her exam"
    text = realiser.subordinate(referring, seen, gerund=gerund)
    return Phrase(Role.ADVERBIAL, Kind.VERBATIM, Word.new(text), marker, types=frozenset({"subordinate"}))


def _loose_pronouns(clause: Clause) -> set[str]:
    """Unresolved, such a pronoun may be someone whom the other clause names."""
    said = {part.head.lemma for part in clause.walk() if part.kind is Kind.PRONOUN}
    forms = {"him": "he", "his": "he", "her": "she", "them": "they", "their": "they", "its": "it"}
    return {forms.get(word, word) for word in said & (words("third_person") | {"it"})}


def _is_same(one: Phrase, other: Phrase) -> bool:
    """One noun is one entity, but "the red car" is not "the blue car"."""
    if one.entity != other.entity or len(one.conjuncts) != len(other.conjuncts):
        return False
    if (one.owner and one.owner.entity) != (other.owner and other.owner.entity):
        return False
    if one.determiner in ("a", "an", "another") and other.determiner in ("a", "an", "another"):
        return one.head == other.head
    return (
        one.head == other.head or one.modifiers == other.modifiers or not (one.modifiers and other.modifiers)
    )


def _pronoun(phrase: Phrase) -> str:
    """Empty for a pronoun, for the time or place of an event, and for a person of unknown gender."""
    if phrase.kind is Kind.PRONOUN or phrase.role is Role.COMPOUND or phrase.types & {"time", "place"}:
        return ""
    if phrase.pronoun:
        return phrase.pronoun
    if phrase.plural or phrase.conjuncts:
        return "they"
    if "person" in phrase.types or phrase.kind is Kind.NAME:
        return "he" if "male" in phrase.types else "she" if "female" in phrase.types else ""
    return "it"
