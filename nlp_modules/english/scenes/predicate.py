"""A clause's predicate as a pattern of the rule notation, and the name that the pattern spells out.

"The women took long strolls" has the pattern "X:being take <stroll>", and so the name "take a stroll".
"""

import re

from nlp_modules.english.data import words
from nlp_modules.english.rules.book import RuleBook
from nlp_modules.english.rules.pattern import CLAUSE_TYPES, Pattern, Slot, read_pattern
from nlp_modules.english.scenes.actions import listed
from nlp_modules.english.scenes.nouns import indefinite, with_article
from nlp_modules.english.valency import is_adjunct
from nlp_modules.language import TAUGHT, Predicate
from nlp_modules.lexicon import Lexicon
from nlp_modules.story import Clause, Kind, Phrase, Role

# Words with "|" between them, but no types, which follow a colon.
CHOICE = re.compile(r"(?<![\w:|=!-])[a-z_-]+(?:\|[a-z_-]+)+")
PLAIN = re.compile(r"[a-z]+")
DOER = "X:agent|being|name"
CONCRETE = ("thing", "food", "substance", "text", "animal", "plant")
ABSTRACT = frozenset({"act", "event", "communication", "cognition", "feeling", "state", "attribute"})


def predicate_of(clause: Clause, multiword: RuleBook, lexicon: Lexicon) -> Predicate | None:
    """None if the verb says too little, or stands in a frame that no pattern tells from its others."""
    rules = [rule for rule, _ in multiword.matches(clause) if not rule.name.startswith(TAUGHT)]
    if rules:
        when, senses = _narrowed(rules[0].pattern.text, clause), rules[0].senses
    else:
        when, senses = _written(clause, lexicon), ()
    if not when:
        return None
    pattern = read_pattern(when)
    if pattern.flags or pattern.match(clause) is None:
        return None
    spelt = clause.fixed or any(not slot.name for slot in pattern.slots)
    book = "multiword" if clause.fixed else "frames"
    return Predicate(_name(pattern, lexicon), spelt, book, when, senses)


def _narrowed(when: str, clause: Clause) -> str:
    """What players say of "take a stroll" is not said of every "take|have <walk|stroll>"."""
    said = {clause.verb.lemma, *(word for p in clause.walk() for word in (p.marker, p.head.lemma.lower()))}

    def choose(choice: re.Match[str]) -> str:
        return next((word for word in choice[0].split("|") if word.replace("_", " ") in said), choice[0])

    return CHOICE.sub(choose, when)


def _written(clause: Clause, lexicon: Lexicon) -> str:
    verb = clause.verb.lemma
    if not PLAIN.fullmatch(verb) or not lexicon.knows(verb, "v") or verb == "be":
        return ""
    items = [
        item
        for phrase in clause.phrases
        if phrase is not clause.subject and (item := _item(phrase, clause, lexicon))
    ]
    if not any(item[-1] in ">)" for item in items):
        bound = next(
            (p for p in clause.phrases if p.marker and p.nominal and not is_adjunct(p, clause)), None
        )
        if not items and bound:
            items.append(f"{bound.marker.replace(' ', '_')} {_variable(bound)}")
        stative = verb in words("stative_verbs") - listed("passing_states")
        if not clause.fixed and (stative or verb in listed("empty_verbs") | listed("light_verbs")):
            return ""
        if not items and verb in words("never_alone"):
            return ""
    if not all(re.fullmatch(r"[\w ()<>:|!'\[\]]+", item, re.ASCII) for item in items):
        return ""
    # The order of words varies ("picked the key up"), and the name must not.
    items.sort(key=lambda item: (not item.startswith("("), item.startswith("[")))
    return " ".join([DOER, verb, *(items or ["."])])


def _item(phrase: Phrase, clause: Clause, lexicon: Lexicon) -> str:
    word = phrase.head.lemma.lower()
    if phrase.role is Role.PARTICLE or (phrase.role is Role.ADVERBIAL and word in listed("particles")):
        return f"({word})" if PLAIN.fullmatch(word) else ""
    if phrase.role is Role.RECIPIENT:
        return "[to Z]"
    is_part = (phrase.fixed and clause.fixed) or _is_light(phrase, clause, lexicon)
    if is_part and phrase.kind is Kind.NOUN and PLAIN.fullmatch(word):
        article = "the " if clause.fixed and phrase.determiner == "the" else ""
        return f"{phrase.marker.replace(' ', '_')} <{article}{word}>".strip()
    return _variable(phrase) if phrase.role is Role.OBJECT else ""


def _is_light(phrase: Phrase, clause: Clause, lexicon: Lexicon) -> bool:
    """As in "had surgery" and "made a mess", but not "had a dog"."""
    if phrase.role is not Role.OBJECT or clause.verb.lemma not in listed("light_verbs"):
        return False
    senses = lexicon.senses(phrase.head.lemma, "n")
    abstract = sum(share for sense, share in senses if sense.domain.removeprefix("noun.") in ABSTRACT)
    return abstract > 0.5 and not clause.find(Role.PARTICLE) and "text" not in phrase.types


def _variable(phrase: Phrase) -> str:
    """To pick up a friend, a key and a language are three different deeds."""
    if "person" in phrase.types:
        return "Y:person"
    if phrase.types.isdisjoint(CONCRETE):
        return "Y:" + "|".join(f"!{name}" for name in ("person", *CONCRETE))
    return "Y:" + "|".join(CONCRETE)


def _name(pattern: Pattern, lexicon: Lexicon) -> str:
    said = (_say(slot, lexicon) for slot in pattern.slots if not slot.optional)
    return " ".join([pattern.verbs[0], *said])


def _say(slot: Slot, lexicon: Lexicon) -> str:
    marker = [min(slot.markers)] if slot.markers else []
    if slot.name:
        if kinds := slot.types & CLAUSE_TYPES:
            forms = {"to": "to do something", "ing": "doing something"}
            return " ".join([*marker, forms.get(min(kinds), "something")])
        human = "person" in slot.types and slot.types <= {"person", "animal", "group", "name"}
        return " ".join([*marker, "someone" if human else "something"])
    word, before = min(slot.lemmas), [min(choices) for choices in slot.before]
    if slot.owner:
        said = " ".join(["one's" if slot.owner == "X" else "someone's", *before, word])
    elif slot.word or before[:1] == ["the"]:
        said = " ".join([*before, word])
    else:
        adjectives = [one for one in before if one != "a"]
        said = indefinite(" ".join([*adjectives, word])) if before else with_article(word, lexicon)
    return " ".join([*marker, said])
