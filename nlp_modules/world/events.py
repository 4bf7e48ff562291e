"""Which of a story's events came first: in "Ann left after Tom rang", the ringing did."""

from collections.abc import Iterator
from typing import NamedTuple

from nlp_modules.language import Language
from nlp_modules.module import Context
from nlp_modules.story import NOWHERE, Clause, Kind, Monotone, Role, Status, Tense
from nlp_modules.word_lists import listed

LONGEST_CLAUSE = 8


class Order(NamedTuple):
    first: Clause
    second: Clause
    ground: str
    """ "link", "when", "perfect" or "narrative"; "overlap" if the second fell within the first, and "list"
    if the story tells of the two without ordering them."""


def orders(clause: Clause, context: Context) -> Iterator[Order]:
    """How a clause lies in time to the one that it hangs on or follows."""
    clauses, language = context.story.clauses, context.language
    if clause.parent == NOWHERE and not clause.number:
        return
    other = clauses[clause.parent if clause.parent != NOWHERE else clause.number - 1]
    if not (_happened(clause, language) and _happened(other, language)):
        return
    if (order := _linked(clause, other, language) or _by_aspect(clause, other, language)) or (
        order := _narrated(clause, _previous_conjunct(clause, other, context), context)
    ):
        yield order


def bare(clause: Clause, language: Language) -> Clause | None:
    """The event alone, in the simple past and without its circumstances; None if it is still long."""
    kept = tuple(
        language.trim(phrase)
        for phrase in clause.phrases
        if not (
            phrase.fronted or phrase.preverbal or phrase.types & {"time", "subordinate", "purpose", "ing"}
        )
    )
    short = clause._replace(phrases=kept, perfect=False)
    parts = list(short.walk())
    if len(parts) > LONGEST_CLAUSE or any(p.kind is Kind.VERBATIM or (p.unsure and p.tail) for p in parts):
        return None
    return short if len(kept) == len(clause.phrases) or language.is_whole(short) else None


def _happened(clause: Clause, language: Language) -> bool:
    """Once, in the past, and to someone in particular."""
    if clause.status is not Status.ASSERTED or clause.doubt or clause.modal or clause.tense is not Tense.PAST:
        return False
    if clause.monotone is not Monotone.UP or not clause.subject:
        return False
    if clause.verb.lemma in language.words("stative_verbs") - listed(language, "time.order.threshold_verbs"):
        return False
    unsure = language.words("negative_polarity") | language.words("universal_determiners")
    habits = listed(language, "time.order.habit_words")
    return not any(
        p.head.lemma in unsure or p.determiner in unsure or p.head.lemma in habits for p in clause.walk()
    )


def _is_punctual(clause: Clause, language: Language) -> bool:
    return clause.verb.lemma in listed(language, "time.order.punctual_verbs") and not clause.progressive


def _linked(clause: Clause, parent: Clause, language: Language) -> Order | None:
    links = language.table("time")["order"]
    if clause.parent == NOWHERE:
        return None
    if clause.progressive or parent.progressive:
        ongoing, event = (clause, parent) if clause.progressive else (parent, clause)
        overlap = clause.link in links["same_time_links"] and not (ongoing.perfect or event.perfect)
        return Order(ongoing, event, "overlap") if overlap and not event.progressive else None
    if clause.link in links["earlier_links"]:
        return Order(clause, parent, "link")
    if clause.link in links["later_links"]:
        prevented = parent.verb.lemma in listed(language, "time.order.preventing_verbs")
        prevented = prevented or clause.verb.lemma in listed(language, "time.order.goal_verbs")
        return None if prevented else Order(parent, clause, "link")
    reached = clause.verb.lemma in listed(language, "time.order.threshold_verbs") and not parent.perfect
    acts = parent.subject is not None and "person" in parent.subject.types and not parent.passive
    if clause.link == links["when"] and reached and acts and _is_punctual(parent, language):
        return Order(clause, parent, "when")
    return None


def _by_aspect(clause: Clause, other: Clause, language: Language) -> Order | None:
    """ "Tom found the ring that Ann had lost"."""
    # In "had walked and climbed" both are perfect, though only one shows it.
    if clause.perfect == other.perfect or clause.understood:
        return None
    looks_back = clause.perfect and clause.parent == other.parent == NOWHERE  # in the next sentence
    if not looks_back and clause.link not in language.table("time")["order"]["perfect_links"]:
        return None
    first, second = (clause, other) if clause.perfect else (other, clause)
    both = _is_punctual(first, language) and _is_punctual(second, language)
    return Order(first, second, "perfect") if both else None


def _previous_conjunct(clause: Clause, other: Clause, context: Context) -> Clause:
    before = context.story.clauses[clause.number - 1]
    return before if clause.number and before.parent == other.number and before.link == clause.link else other


def _narrated(clause: Clause, before: Clause, context: Context) -> Order | None:
    language, links = context.language, context.language.table("time")["order"]
    if before.verb.start > clause.verb.start or not _happened(before, language):
        return None
    if not all(_is_punctual(one, language) and not one.perfect for one in (before, clause)):
        return None
    if clause.link not in (*links["narrative_links"], "") or before.link not in (
        *links["narrative_links"],
        "",
    ):
        return None
    between = context.story.text[before.verb.start : clause.verb.start].lower().replace(",", " ").split()
    if not listed(language, "time.order.sequence_words").isdisjoint(between):
        return Order(before, clause, "link" if clause.verb.lemma != before.verb.lemma else "narrative")
    if clause.parent == NOWHERE or any("time" in p.types for one in (before, clause) for p in one.phrases):
        return None
    if not clause.understood:
        # "Tom bought a hat and Ann bought a coat."
        alike = clause.verb.lemma == before.verb.lemma and clause.link == language.table("templates")["both"]
        return Order(before, clause, "list") if alike else None
    if clause.verb.lemma == before.verb.lemma or _is_one_act(before, clause, language):
        return None
    return Order(before, clause, "narrative")


def _is_one_act(first: Clause, second: Clause, language: Language) -> bool:
    merging = listed(language, "time.order.merging_verbs")
    if first.verb.lemma in merging and (second.verb.lemma in merging or len(first.phrases) == 1):
        return True
    shared = not first.find(Role.OBJECT) and len(first.phrases) == 1 and bool(second.find(Role.OBJECT))
    return second.verb.lemma in listed(language, "time.order.result_verbs") or (
        shared and not language.is_whole(first)
    )
