"""Get the wrong man: "The gardener killed the colonel" contradicts "The colonel killed the gardener"."""

from collections.abc import Iterator
from dataclasses import dataclass

from nlp_modules.module import Context, Module, Relation, Step
from nlp_modules.settings import setting
from nlp_modules.story import Clause, Kind, Monotone, Phrase, Role

ANIMATE = frozenset({"person", "animal"})


@dataclass(frozen=True)
class Roles(Module):
    name = "roles"
    summary = "Watson may mix up who did what to whom."
    level = 2

    other_doers: bool = setting(True, "Also give a deed to someone from another clause of the story.")

    def apply(self, clause: Clause, context: Context) -> Iterator[Step]:
        subject, words = clause.subject, context.language.words
        if (
            subject is None
            or clause.monotone is not Monotone.UP
            or clause.modal
            or clause.fixed
            or clause.passive
        ):
            return
        # If the story has the verb twice, the other may have done it too.
        repeated = sum(other.verb.lemma == clause.verb.lemma for other in context.story.clauses) > 1
        if (
            repeated
            or not clause.verb.original
            or not _is_character(subject, context)
            or _has_back_reference(clause)
        ):
            return
        if clause.verb.lemma in words("one_way_verbs"):
            yield from self._swap(clause, subject, context)
        patient = clause.find(Role.OBJECT)
        if (
            self.other_doers
            and clause.verb.lemma in words("sole_agent_verbs")
            and patient
            and context.language.is_definite(patient)
        ):
            for other in _others(clause, subject, context):
                framed = clause.swap(subject, _in_place_of(subject, other, context))
                yield self.step(
                    framed, Relation.ALTERNATION, "other doer", "It was someone else.", confidence=0.88
                )

    def _swap(self, clause: Clause, subject: Phrase, context: Context) -> Iterator[Step]:
        dative = context.language.table("templates")["dative"]
        for other in clause.phrases:
            if (other.role in (Role.OBJECT, Role.RECIPIENT) or other.marker == dative) and _is_character(
                other, context
            ):
                # A man may feed a dog, but a dog that feeds a man is absurd, not false.
                if subject.types & other.types & ANIMATE:
                    swapped = clause.swap(subject, _in_place_of(subject, other, context))
                    swapped = swapped.swap(other, _in_place_of(other, subject, context))
                    yield self.step(
                        swapped, Relation.ALTERNATION, "swap", "It was the other way round.", confidence=0.9
                    )
                return


def _is_character(phrase: Phrase, context: Context) -> bool:
    return (
        bool(phrase.types & ANIMATE) and not phrase.conjuncts and not context.language.is_quantified(phrase)
    )


def _has_back_reference(clause: Clause) -> bool:
    entities = [phrase.entity for phrase in clause.walk() if phrase.nominal]
    return len(set(entities)) < len(entities)


def _in_place_of(old: Phrase, new: Phrase, context: Context) -> Phrase:
    language = context.language
    return language.definite(language.trim(new))._replace(
        role=old.role, marker=old.marker, fronted=False, pronoun=""
    )


def _others(clause: Clause, subject: Phrase, context: Context) -> list[Phrase]:
    """People who are surely not the subject: they meet in one clause, or have names of their own."""
    present = {phrase.entity for phrase in clause.walk()}
    found: dict[int, Phrase] = {}
    for told in context.story.clauses:
        cast = [
            p
            for p in told.phrases
            if p.role is not Role.COMPLEMENT and "person" in p.types and p.kind is not Kind.PRONOUN
        ]
        meet = any(phrase.entity == subject.entity for phrase in cast)
        for phrase in cast if not told.doubt else ():
            named = phrase.kind is subject.kind is Kind.NAME
            if (meet or named) and phrase.entity not in present and _is_character(phrase, context):
                found.setdefault(phrase.entity, phrase)
    return list(found.values())[:2]
