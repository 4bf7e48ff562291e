"""Reason about time: "Ann left on 3 March 1895, after Tom rang" gives "Ann left in the nineteenth century"
and "Tom rang before Ann left".
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from nlp_modules.events import Order, bare, orders
from nlp_modules.language import Language
from nlp_modules.module import Context, Module, Relation, Step
from nlp_modules.moments import FALSE, OPEN, TRUE, Claim, claims, dated_claims
from nlp_modules.story import Clause, Kind, Monotone, Phrase, Role, Tense
from nlp_modules.variety import some
from nlp_modules.when import When

# The rules that need the day of telling begin with this: their pairs must be shown and exported with that day.
DATED = "dated:"
ORDER_CONFIDENCE = {
    "link": 0.96,
    "overlap": 0.95,
    "perfect": 0.94,
    "when": 0.92,
    "narrative": 0.92,
    "list": 0.85,
}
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

    wordings: int = 3
    """How many wordings of one time are offered under each label."""
    narrative_order: bool = True
    """Whether "opened the safe and took the ring" is taken to tell the events in their order."""

    def apply(self, clause: Clause, context: Context) -> Iterator[Step]:
        if clause.monotone is not Monotone.UP:
            return
        if context.is_source(clause):
            for order in orders(clause, context):
                if self.narrative_order or order.ground != "narrative":
                    yield from self._order(order, context)
        for phrases, when in _times(clause, context.language):
            yield from self._reword(clause, phrases, when, context)

    def _order(self, order: Order, context: Context) -> Iterator[Step]:
        language, words = context.language, context.language.table("time")["order"]
        first, second = bare(order.first, language), bare(order.second, language)
        if not (first and second):
            return
        for host, marker, inner, relation in _arrangements(first, second, order, context):
            if part := language.embed(inner, marker, host):
                yield self.step(
                    host._replace(phrases=(*host.phrases, part)),
                    relation,
                    f"order:{order.ground}",
                    "The story does not say so much."
                    if relation is OPEN
                    else "The story shows which came first.",
                    confidence=ORDER_CONFIDENCE[order.ground] * (1 if marker in words.values() else 0.95),
                    last=True,
                )

    def _reword(
        self, clause: Clause, phrases: Sequence[Phrase], when: When, context: Context
    ) -> Iterator[Step]:
        language = context.language
        sources = [("", claims(when, language.table("time")))]
        if context.told_on:
            sources.append((DATED, dated_claims(when, context.told_on)))
        rest = clause
        for phrase in phrases[1:]:
            rest = rest.swap(phrase, None)
        for prefix, found in sources:
            every = list(found)
            for relation in filter(lambda one: _can_judge(one, clause, phrases, context), REASONS):
                fitting = [c for c in every if c.relation is relation and _suits(c, clause)]
                for claim in some(fitting, self.wordings, context):
                    old = phrases[0]
                    form = claim.form.replace("length", "object") if old.role is Role.OBJECT else claim.form
                    new = language.say_time(form, claim.values)._replace(role=old.role, fronted=old.fronted)
                    if new.head.lemma.lower().split()[-1] in _said(phrases, language) and _is_copy(
                        new, phrases, language
                    ):
                        continue
                    yield self.step(
                        rest.swap(old, new),
                        relation,
                        prefix + claim.form,
                        REASONS[relation],
                        confidence=0.95 if relation is TRUE else 0.93,
                        last=claim.bound or old.fronted or relation is OPEN,
                    )


def _arrangements(
    first: Clause, second: Clause, order: Order, context: Context
) -> Iterator[tuple[Clause, str, Clause, Relation]]:
    words = context.language.table("time")["order"]
    before, after = words["before"], words["after"]
    if order.ground == "overlap":
        yield second, words["during"], first, TRUE
        return
    right, wrong = (OPEN, OPEN) if order.ground == "list" else (TRUE, FALSE)
    yield first, before, second, right
    yield second, after, first, right
    yield first, after, second, wrong
    yield second, before, first, wrong
    timed = any(p.fronted or "time" in p.types for one in order[:2] for p in one.phrases)
    if order.ground == "link" and not timed:
        # The same gap is open in the right order and false in the wrong one.
        (gap,) = some(words["gaps"], 1, context)
        yield second, f"{gap} {after}", first, OPEN
        yield first, f"{gap} {before}", second, OPEN
        yield second, f"{gap} {before}", first, FALSE


@cache
def _words(language: Language, name: str) -> frozenset[str]:
    return frozenset(language.table("time")[name].split())


def _times(clause: Clause, language: Language) -> Iterator[tuple[Sequence[Phrase], When]]:
    """The clause's lengths of time, and its point in time, which may be spread over several phrases."""
    table = language.table("time")
    points: list[Phrase] = []
    for phrase in _circumstances(clause):
        if phrase.role is Role.OBJECT:
            if clause.verb.lemma not in _words(language, "lasting_verbs") or "time" not in phrase.types:
                continue
            when = language.read_time(language.say(phrase._replace(marker=table["length_marker"])))
        elif phrase.marker in table["markers"] and _may_be_time(phrase):
            when = language.read_time(language.say(phrase))
        else:
            when = None
        if when and when.length:
            yield (phrase,), when
        elif when or "time" in phrase.types and phrase.role is not Role.OBJECT:
            points.append(phrase)
    # One phrase that is not understood ("every day", "until June") may change what the others mean.
    if points and (when := language.read_time(" ".join(map(language.say, points)))):
        yield points, when


def _circumstances(clause: Clause) -> Iterator[Phrase]:
    for phrase in clause.phrases:
        # "Last" closes a noun to replacement, but "last Friday" is replaced as a whole.
        if phrase.monotone is Monotone.DOWN or phrase.role is Role.SUBJECT:
            continue
        if phrase.role in (Role.OBLIQUE, Role.ADVERBIAL, Role.OBJECT):
            yield phrase
        # The parser hangs "in 1999" now on the verb and now on the noun before it.
        if phrase.tail and "time" not in phrase.types and phrase.types and "time" in phrase.tail[-1].types:
            yield from (part for part in phrase.tail[-1:] if part.role is Role.OBLIQUE)


def _may_be_time(phrase: Phrase) -> bool:
    return "time" in phrase.types or bool(phrase.numeral) or phrase.kind is not Kind.NAME and not phrase.types


def _said(phrases: Sequence[Phrase], language: Language) -> list[str]:
    return " ".join(map(language.say, phrases)).lower().replace(",", "").split()


def _is_copy(new: Phrase, phrases: Sequence[Phrase], language: Language) -> bool:
    return language.read_time(new.head.lemma) == language.read_time(" ".join(map(language.say, phrases)))


def _suits(claim: Claim, clause: Clause) -> bool:
    looks_back = claim.form.endswith("ago") or claim.form.startswith("near day")
    return not looks_back or clause.tense is Tense.PAST and not clause.modal


def _can_judge(relation: Relation, clause: Clause, phrases: Sequence[Phrase], context: Context) -> bool:
    language, verb = context.language, clause.verb.lemma
    if relation is TRUE:
        return True
    if (
        not clause.verb.original
        or clause.modal
        or sum(c.verb.lemma == verb for c in context.story.clauses) > 1
    ):
        return False
    if relation is OPEN:
        return (context.story.lemmas & _words(language, "clues")) <= set(_said(phrases, language))
    if any(phrase.marker == language.table("time")["length_marker"] for phrase in phrases):
        return True
    return verb not in _words(language, "durative_verbs") | language.words("stative_verbs")
