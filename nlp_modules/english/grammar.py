"""Small changes to phrases that need English: articles, mass nouns, opposites of polarity."""

from nlp_modules.english.data import words
from nlp_modules.story import Clause, Kind, Monotone, Phrase, Role, Word

INDEFINITE = ("a", "an", "some", "another", "this", "that", "these", "those")
AFFIRMED = {"nobody": "somebody", "nothing": "something"}
NEGATABLE_MODALS = ("", "can", "could", "will", "would", "have to")


def is_definite(phrase: Phrase) -> bool:
    if phrase.kind is Kind.PRONOUN:
        return phrase.head.lemma in words("personal_pronouns")
    return phrase.kind is Kind.NAME or bool(phrase.owner) or phrase.determiner in ("the", *INDEFINITE[4:])


def is_quantified(phrase: Phrase) -> bool:
    """Speaks of some, all or none of a kind, not of one thing or group."""
    if phrase.kind is Kind.PRONOUN:
        return phrase.head.lemma not in words("personal_pronouns") and phrase.head.lemma != "there"
    if any(
        modifier.head.lemma in ("many", "few", "most", "several", "other") for modifier in phrase.modifiers
    ):
        return True
    if phrase.head.lemma in ("lot", "deal", "plenty", "number", "bit") and phrase.determiner != "the":
        return True
    return phrase.determiner not in ("", "the", *INDEFINITE) or phrase.conjunction in ("or", "nor")


def definite(phrase: Phrase) -> Phrase:
    """ "A knife" gives "the knife", and "two men" "the two men"."""
    if phrase.conjuncts and not phrase.owner:  # "her father and mother" share the owner
        phrase = phrase._replace(conjuncts=tuple(map(definite, phrase.conjuncts)))
    if phrase.kind is not Kind.NOUN or phrase.owner or phrase.determiner not in ("", *INDEFINITE):
        return phrase
    first = phrase.modifiers[0] if phrase.modifiers else None
    if first and (first.determiner or first.head.lemma.startswith(("the ", "a ", "an "))):
        return phrase
    if phrase.head.text.istitle() and not phrase.determiner and "person" in phrase.types:
        return phrase  # Mom
    vague = ("many", "few", "several", "more", "such", "certain")
    modifiers = tuple(modifier for modifier in phrase.modifiers if modifier.head.lemma not in vague)
    numeral = phrase.numeral if " " not in phrase.numeral and phrase.plural else ""
    other = (
        (Phrase(Role.MODIFIER, Kind.ADJECTIVE, Word.new("other")),) if phrase.determiner == "another" else ()
    )
    return phrase._replace(determiner="the", numeral=numeral, modifiers=other + modifiers)


def trim(phrase: Phrase) -> Phrase:
    """Without what follows the head, unless the noun needs it: "a cup of tea", "a plan to escape"."""
    if phrase.conjuncts:
        phrase = phrase._replace(conjuncts=tuple(map(trim, phrase.conjuncts)))
    if not phrase.tail or phrase.kind not in (Kind.NOUN, Kind.NAME):
        return phrase
    return phrase._replace(tail=tuple(trim(part) for part in phrase.tail if _is_needed(part, phrase)))


def _is_needed(part: Phrase, noun: Phrase) -> bool:
    if part.marker in ("of", "out of", "between") or (part.fixed and not part.marker):
        return True
    # "The direction in which he lived" is nothing without its clause, but a dog is still a dog.
    abstract = noun.kind is Kind.NOUN and not (noun.types - {"time"} or noun.modifiers or noun.owner)
    return (
        abstract
        and part.role is not Role.APPOSITION
        and "time" not in part.types
        and "place" not in part.types
    )


def is_mass(lemma: str) -> bool:
    return lemma in words("mass_nouns")


def rename(phrase: Phrase, noun: str) -> Phrase | None:
    """The phrase with another noun for its head, and the article that the new noun needs."""
    renamed = phrase._replace(head=Word.new(noun), pronoun="")
    if noun in words("plural_nouns"):
        return renamed if phrase.plural else None
    if is_mass(noun) and not is_mass(phrase.head.lemma):
        if phrase.numeral or phrase.determiner not in ("", "the", "a", "an", "some") or is_quantified(phrase):
            return None
        return renamed._replace(
            plural=False, determiner="" if phrase.determiner in ("a", "an") else phrase.determiner
        )
    if not (is_mass(noun) or phrase.plural or phrase.owner or phrase.numeral) and phrase.determiner in (
        "",
        "some",
    ):
        # Without an article it is a mass ("drank wine") or a set phrase ("at home", "by train").
        return renamed._replace(determiner="a") if is_mass(phrase.head.lemma) else None
    return renamed


def negate(clause: Clause) -> Clause | None:
    """The clause that is true just when this one is false, or None where English has no plain one."""
    subject = clause.subject
    if subject is None or clause.modal not in NEGATABLE_MODALS:
        return None
    said = _said(clause)
    if not said.isdisjoint(words("negative_markers")):
        return None
    if clause.monotone is Monotone.DOWN:
        clause = _without_any(clause)
        return None if _said(clause) & words("negative_polarity") else _affirm(clause)
    if clause.monotone is Monotone.NONE or is_quantified(subject) or said & words("positive_polarity"):
        return None
    # "Did not fail to leave" is a riddle, unless the player chose the verb.
    doubled = not clause.verb.original and clause.verb.lemma in ("fail", "refuse", "stop", "deny", "doubt")
    doubled = doubled or not said.isdisjoint(("no", "not", "nothing", "nobody"))  # "did not have no interest"
    if doubled or any(phrase.preverbal for phrase in clause.phrases):
        return None
    if subject.head.lemma == "there":
        thing = clause.find(Role.COMPLEMENT)
        if thing is None or thing.determiner not in ("a", "an") or thing.conjuncts or is_quantified(thing):
            return None
        return clause.swap(thing, thing._replace(determiner="no"))
    # "A man did not run" leaves room for another who did.
    mass = not (subject.determiner or subject.plural or subject.numeral)
    return clause.swap(subject, subject if mass else definite(subject))._replace(negated=True)


def _said(clause: Clause) -> set[str]:
    return {word for p in clause.walk() for word in (p.marker, p.determiner, *p.head.lemma.split())}


def _without_any(clause: Clause) -> Clause:
    for phrase in list(clause.walk()):
        if phrase.determiner == "any":
            article = "some" if phrase.plural or is_mass(phrase.head.lemma) else "a"
            return _without_any(clause.swap(phrase, phrase._replace(determiner=article)))
    return clause


def _affirm(clause: Clause) -> Clause | None:
    if clause.negated:
        return clause._replace(negated=False)
    for phrase in clause.phrases:
        if phrase.head.lemma == "never":
            return clause.swap(phrase, None)
        if phrase.head.lemma in AFFIRMED and not phrase.tail:
            return clause.swap(phrase, phrase._replace(head=Word.new(AFFIRMED[phrase.head.lemma])))
        if (phrase.determiner, phrase.head.lemma) == ("no", "one"):
            return clause.swap(phrase, phrase._replace(determiner="", head=Word.new("someone")))
        if phrase.determiner == "no" and phrase.kind is Kind.NOUN and not phrase.conjuncts:
            article = "some" if phrase.plural or is_mass(phrase.head.lemma) else "a"
            return clause.swap(phrase, phrase._replace(determiner=article))
    return None
