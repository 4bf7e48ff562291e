"""Reason about what must, can and may be: "The witness had to leave" gives "The witness needed to leave"."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from nlp_modules.module import Context, Module, Relation, Stage, Step
from nlp_modules.settings import setting
from nlp_modules.story import Clause, Kind, Monotone, Role, Tense

REASONS = {
    Relation.FORWARD: "It comes to the same need, ability or chance.",
    Relation.ALTERNATION: "The two cannot both be true.",
    Relation.INDEPENDENT: "The story does not go so far.",
}


@dataclass(frozen=True)
class Modality(Module):
    name = "modality"
    summary = "Watson reasons about what must, can or may be."
    level = 5
    stage = Stage.INFER

    plain_facts: bool = setting(True, "Also give a modal to a clause with none: “managed to open”.")

    def apply(self, clause: Clause, context: Context) -> Iterator[Step]:
        table = context.language.table("modals")
        subject = clause.subject
        if not (clause.modal or self.plain_facts):
            return
        plain = Monotone.DOWN if clause.negated else Monotone.UP
        if (
            subject is None
            or clause.monotone is not plain
            or clause.progressive
            or context.language.is_quantified(subject)
        ):
            return
        said = {word for phrase in clause.walk() for word in (phrase.determiner, *phrase.head.lemma.split())}
        if said & context.language.words("negative_polarity") or any(
            phrase.preverbal for phrase in clause.phrases
        ):
            return
        # Only people and animals are able, willing or obliged.
        agent = bool(subject.types & {"person", "animal", "group"}) and not clause.passive
        for rule in table["rules"]:
            if _fits(rule, clause, table) and (agent or " " not in rule["becomes"]):
                changed = clause._replace(modal=rule["becomes"], negated=rule.get("becomes_negated", False))
                if clause.perfect and not changed.modal:
                    changed = changed._replace(perfect=False, tense=Tense.PAST)
                relation = Relation(rule["relation"])
                name = f"{clause.modal or rule['verbs']}{' not' * clause.negated} → {changed.modal or 'fact'}"
                yield self.step(
                    changed,
                    relation,
                    name,
                    REASONS[relation],
                    confidence=rule.get("confidence", 0.93),
                    last=not clause.modal,
                )


def _fits(rule: Mapping[str, Any], clause: Clause, table: Mapping[str, Any]) -> bool:
    if (rule["modal"], rule.get("negated", False), rule.get("perfect", False)) != (
        clause.modal,
        clause.negated,
        clause.perfect,
    ):
        return False
    return "verbs" not in rule or (
        clause.verb.lemma in table[rule["verbs"]].split() and _is_plain_deed(clause)
    )


def _is_plain_deed(clause: Clause) -> bool:
    """One can manage to find a key, but not to find that it rains, or to come to oneself."""
    rest = [phrase for phrase in clause.phrases if phrase.role is not Role.SUBJECT]
    concrete = all(
        p.role in (Role.OBJECT, Role.OBLIQUE) and p.kind in (Kind.NOUN, Kind.NAME) and p.types - {"body"}
        for p in rest
    )
    return concrete and not clause.fixed
