"""Reason about time: "Ann left on 3 March 1895, after Tom rang" gives "Ann left in the nineteenth century"
and "Tom rang before Ann left".
"""

from collections.abc import Iterator
from dataclasses import dataclass

from nlp_modules.module import Context, Module, Relation, Step
from nlp_modules.settings import setting
from nlp_modules.story import Clause, Monotone, Role, Tense
from nlp_modules.variety import pick
from nlp_modules.word_lists import listed
from nlp_modules.world.events import Order, bare, orders
from nlp_modules.world.moments import FALSE, OPEN, TRUE, Claim, claims, dated_claims
from nlp_modules.world.time_phrases import Told, times

# The rules that need the day of telling begin with this. Their pairs must be shown with that day.
DATED = "dated:"
CONFIDENCE = {"link": 0.96, "overlap": 0.95, "perfect": 0.94, "when": 0.92, "narrative": 0.92, "list": 0.85}
REASONS = {
    TRUE: "The story's time falls within it.",
    FALSE: "The story gives another time.",
    OPEN: "The story is not so exact.",
}


@dataclass(frozen=True)
class Time(Module):
    name = "time"
    summary = "Watson works out when things happened, and in what order."
    level = 4

    wordings: int = setting(
        4, "How many wordings of one time are offered under each label.", least=1, most=10
    )
    narrative_order: bool = setting(
        True, "Take “opened the safe and took the ring” to tell the events in their order."
    )

    def apply(self, clause: Clause, context: Context) -> Iterator[Step]:
        if clause.monotone is not Monotone.UP:
            return
        for order in orders(clause, context) if context.is_source(clause) else ():
            if self.narrative_order or order.ground != "narrative":
                yield from self._order(order, context)
        for told in times(clause, context.language):
            yield from self._reword(told, claims(told.when, context.language.table("time")), "", context)
            if context.told_on and (clause.tense is Tense.PAST or clause.modal):
                yield from self._reword(told, dated_claims(told.when, context.told_on), DATED, context)

    def _order(self, order: Order, context: Context) -> Iterator[Step]:
        for host, marker, inner, relation in _arrangements(order, context):
            if part := context.language.embed(inner, marker, host):
                reason = REASONS[OPEN] if relation is OPEN else "The story shows which came first."
                joined = host._replace(phrases=(*host.phrases, part))
                confidence = min(CONFIDENCE[order.ground], 0.9 if relation is OPEN else 1)
                yield self.step(
                    joined, relation, f"order:{order.ground}", reason, confidence=confidence, last=True
                )

    def _reword(self, told: Told, found: Iterator[Claim], prefix: str, context: Context) -> Iterator[Step]:
        suitable = [claim for claim in found if _suits(claim, told.clause)]
        for relation, reason in REASONS.items():
            if relation is not TRUE and not _can_judge(relation, told, context):
                continue
            for claim in pick(
                [one for one in suitable if one.relation is relation], self.wordings, context.story
            ):
                form = (
                    claim.form.replace("length", "object")
                    if told.phrases[0].role is Role.OBJECT
                    else claim.form
                )
                new = context.language.say_time(form, claim.values)
                if _is_fresh(new.head.lemma.lower(), relation, told, context):
                    changed = told.retold(new)
                    last = (
                        claim.bound or relation is OPEN or any(phrase.fronted for phrase in changed.phrases)
                    )
                    confidence = 0.95 if relation is TRUE else 0.93
                    yield self.step(
                        changed, relation, prefix + form, reason, confidence=confidence, last=last
                    )


def _arrangements(order: Order, context: Context) -> Iterator[tuple[Clause, str, Clause, Relation]]:
    words = context.language.table("time")["order"]
    before, after = words["before"], words["after"]
    first, second = bare(order.first, context.language), bare(order.second, context.language)
    if not (first and second):
        return
    if order.ground == "overlap":
        yield second, words["during"], first, TRUE
        return
    right, wrong = (OPEN, OPEN) if order.ground == "list" else (TRUE, FALSE)
    yield first, before, second, right
    yield second, after, first, right
    yield first, after, second, wrong
    yield second, before, first, wrong
    timed = any((p.fronted and not p.marker) or "time" in p.types for one in order[:2] for p in one.phrases)
    slow = {first.verb.lemma, second.verb.lemma} & listed(context.language, "time.order.slow_verbs")
    if order.ground == "link" and not (timed or slow):
        # The same gap is open in the right order and false in the wrong one.
        (gap,) = pick(words["gaps"], 1, context.story)
        yield second, f"{gap} {after}", first, OPEN
        yield first, f"{gap} {before}", second, OPEN
        yield second, f"{gap} {before}", first, FALSE


def _suits(claim: Claim, clause: Clause) -> bool:
    looks_back = claim.form.endswith("ago") or claim.form.startswith("near day")
    return not looks_back or (clause.tense is Tense.PAST and not (clause.modal or clause.perfect))


def _is_fresh(wording: str, relation: Relation, told: Told, context: Context) -> bool:
    """Not the story's own wording; nor, unless it is true, a time of which the story speaks elsewhere."""
    key = wording.split()[-1]
    elsewhere = key in context.story.lemmas and key not in told.text
    return wording != told.text and (relation is TRUE or not elsewhere)


def _can_judge(relation: Relation, told: Told, context: Context) -> bool:
    """What happens twice, or goes on for long, may hold at another time as well."""
    language, verb = context.language, told.clause.verb
    twice = sum(clause.verb.lemma == verb.lemma for clause in context.story.clauses) > 1
    if twice or told.clause.modal or not verb.original:
        return False
    # An earlier step may have dropped "at six" from "at six on Monday".
    source = context.story.clauses[told.clause.number]
    if source is not told.clause and all(whole.when != told.when for whole in times(source, language)):
        return False
    if relation is OPEN:
        return context.story.lemmas & listed(language, "time.clues") <= set(told.text.split())
    lasts = verb.lemma in listed(language, "time.durative_verbs") or verb.lemma in language.words(
        "stative_verbs"
    )
    return bool(told.when.length) or not lasts
