"""Tell the "it" of "it was raining" and "Tom did it" from the "it" that stands for a noun."""

from nlp_modules.english.anaphora.lists import listed
from nlp_modules.english.data import words
from nlp_modules.english.tokens import Token

PREDICATES = ("acomp", "attr", "oprd")
CLAUSES = ("ccomp", "xcomp", "csubj")
LINKING = frozenset({"be", "become", "get", "grow", "seem", "feel"})


def is_pleonastic(it: Token) -> bool:
    verb = it.head
    if it.lower != "it" or verb is None:
        return False
    if it.dep == "dobj":
        return _is_empty_object(verb)
    if it.dep not in ("nsubj", "nsubjpass", "expl"):
        return False
    if verb.dep == "ccomp" and not verb.is_verb:  # "found it hard to sleep", "made it clear that"
        return bool(verb.child(*CLAUSES, "advcl")) or verb.lower in listed("verdicts")
    # "It began to rain", "it seems to be late".
    inner = verb.child("xcomp")
    return (
        _is_ambient(verb) or bool(inner and _is_ambient(inner)) or _is_extraposed(verb) or _is_event(verb, it)
    )


def event_odds(it: Token) -> float:
    """How many times likelier than usual it is that an "it" stands for what happened."""
    verb = it.head
    if it.lower != "it" or verb is None:
        return 1
    if it.dep == "pobj":
        return 12 if verb.lower in ("about", "of", "for") else 2
    if it.dep != "nsubj":
        return 1
    predicate = verb.child(*PREDICATES)
    if any(child.lower == "what" for child in verb.children):  # "he wondered what it was"
        return 60
    if predicate is None:
        return 6 if verb.lemma in ("make", "work", "help", "go", "end", "be") else 2
    if predicate.lemma in listed("verdicts") or predicate.lemma in listed("temperatures"):
        return 10
    return 2 if not predicate.is_noun else 12 if predicate.child("det", "poss") else 30


def _is_empty_object(verb: Token) -> bool:
    if verb.lemma == "make":  # "made it home", but "made it from wood"
        made = any(child.lower in ("from", "with", "for", "of", "by") for child in verb.children)
        return not made and not any(child.lower.endswith("self") for child in verb.children)
    extraposed = verb.child("ccomp") and verb.child("oprd")
    return bool(extraposed) or verb.lemma in listed("event_object_verbs")


def _is_ambient(verb: Token) -> bool:
    """Weather and time."""
    if verb.lemma in listed("weather_verbs") and verb.dep != "xcomp" and not verb.child("auxpass"):
        return True
    if verb.lower in ("rain", "raining", "snow", "snowing", "freezing"):
        return True
    predicate = verb.child(*PREDICATES, "advmod", "npadvmod") if verb.lemma in LINKING else None
    predicate = predicate and (verb.child(*PREDICATES) or predicate)
    if predicate is None:
        return False
    if predicate.lower in listed("temperatures"):
        return any(child.lower in ("outside", "out", "in", "today") for child in verb.children)
    named = predicate.lemma in listed("ambient") or predicate.lower in words("weekdays")
    return named or (predicate.entity in ("DATE", "TIME") and predicate.dep == "attr")


def _is_extraposed(verb: Token) -> bool:
    """'It is odd that he left', 'it took an hour to dry', and the cleft 'it was Tom who left'."""
    predicate = verb.child(*PREDICATES)
    later = [
        c for one in (verb, predicate) if one for c in one.all(*CLAUSES, "advcl", "relcl") if c.i > one.i
    ]
    infinitive = any(clause.tag == "VB" and clause.child("aux") for clause in later)
    that = any(
        clause.dep == "ccomp"
        or any(m.lower in ("that", "whether", "like", "though") for m in clause.all("mark"))
        for clause in later
    )
    if verb.lemma in ("take", "cost") and verb.child("dobj", "npadvmod"):
        return infinitive or any(
            c.entity in ("DATE", "TIME") or c.lemma in ("time", "while") for c in verb.children
        )
    if (verb.lemma in listed("raising_verbs") and not predicate) or verb.child("auxpass"):
        return that or (verb.lemma in ("say", "know", "believe") and not infinitive)
    if verb.lemma not in LINKING:
        return False
    # "It was too heavy to lift" and "it was so old that it broke" describe a thing.
    if predicate and any(adverb.lower in ("too", "so", "enough") for adverb in predicate.all("advmod")):
        return False
    if predicate and predicate.dep == "attr":
        determiner = predicate.child("det")
        cleft = predicate.child("relcl") and not (determiner and determiner.lower in ("a", "an"))
        return bool(cleft) or predicate.tag in ("NNP", "PRP") or that or infinitive
    return that or (infinitive and not (predicate and predicate.lower in ("ready", "about", "able")))


def _is_event(verb: Token, it: Token) -> bool:
    if verb.lemma in listed("event_subject_verbs") and not verb.child("xcomp"):
        return True
    predicate = verb.child("attr")
    return predicate is not None and predicate.lemma in listed("verdicts") | {"turn", "birthday"}
