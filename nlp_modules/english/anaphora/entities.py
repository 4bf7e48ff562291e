"""Gather a story's nouns into entities: "Sir Edmund Vane", "Sir Edmund" and "Vane" are one man."""

from __future__ import annotations

from dataclasses import dataclass, field

from nlp_modules.english.anaphora.agreement import PEOPLE, Fit, fit_of, quantified
from nlp_modules.english.anaphora.binding import understood_subject
from nlp_modules.english.anaphora.lists import FORMS, PRONOUNS, listed
from nlp_modules.english.data import words
from nlp_modules.english.tokens import Token
from nlp_modules.lexicon import Lexicon

MODIFIERS = frozenset({"compound", "amod", "nmod", "nummod", "det", "advmod", "intj", "punct"})
TITLES = {"dr": "doctor", "dr.": "doctor", "prof.": "professor"}
SPEAKERS = frozenset({"i", "me", "we", "us", "you"})


@dataclass(slots=True, eq=False)
class Entity:
    fit: dict[str, float]
    """How readily it is "he", "she", "it" and "they"; each pronoun that takes it up changes this."""
    animate: bool
    nouns: list[Token] = field(default_factory=list)
    """Empty for someone whom the story has not named."""
    joint: bool = False
    """A coordination, whose one noun is the first conjunct."""

    @classmethod
    def of(cls, fit: Fit) -> Entity:
        return cls(dict(zip(FORMS, fit[:4], strict=True)), fit.animate)

    def called(self, nominative: str, chance: float) -> None:
        """Someone who was "she" will not be "he", though an animal may be both "it" and "he"."""
        for other, fit in self.fit.items():
            loss = 0.98 if {other, nominative} == {"he", "she"} else 0.7
            self.fit[other] = (
                fit + chance * (1 - fit) if other == nominative else fit * (1 - chance**2 * loss)
            )


@dataclass(slots=True, eq=False)
class Mention:
    token: Token
    referents: dict[Entity, float]
    """What it may stand for, each with its chance."""
    weight: float = 1.0


def noun_mentions(tokens: list[Token], lexicon: Lexicon) -> tuple[list[Mention], dict[Token, Entity]]:
    """The mentions that are no pronouns, in order, and the entity of each noun."""
    mentions: list[Mention] = []
    entities: dict[Token, Entity] = {}
    known: dict[tuple[str, bool], Entity] = {}
    for token in tokens:
        if token.dep not in ("conj", "appos") and (joint := _coordination(token, lexicon)):
            # "Lucy and Tom" are the same two each time.
            names = " ".join(sorted(part.lower for part in _conjuncts(token)))
            mentions.append(Mention(token, {known.setdefault((names, True), joint): 1.0}, 1.5))
        if not _is_mention(token):
            continue
        fit = fit_of(token, lexicon)
        entity = _described(token, fit, entities) or _repeated(token, fit, known)
        entity = entity or _epithet(token, fit, mentions)
        if entity is None:
            entity = Entity.of(fit)
        elif abs(fit.he - fit.she) > 0.9 and min(entity.fit["he"], entity.fit["she"]) > 0.1:
            # "The cook, Mrs. Lee" shows who the cook is.
            entity.called("he" if fit.he > fit.she else "she", 0.95)
        entity.nouns.append(token)
        entities[token] = entity
        known.update(dict.fromkeys(_keys(token, fit), entity))
        if token.tag == "NNP" and (title := token.child("compound")) and _is_title(title.lower):
            known[TITLES.get(title.lower, title.lower), False] = entity  # "Judge Hale" is "the judge"
        # "They" after "the men and the women" is seldom just one of the two.
        conjunct = fit.they > 0.1 and (token.dep == "conj" or token.child("conj"))
        mentions.append(Mention(token, {entity: 1.0}, 0.3 if conjunct else 1.0))
    return mentions, entities


def _is_mention(token: Token) -> bool:
    if token.dep in MODIFIERS or token.lower in PRONOUNS:
        return False
    if token.lower in listed("indefinite_people") or quantified(token):
        return True
    return token.is_noun and token.lower not in words("indefinite_pronouns")


def _conjuncts(first: Token) -> list[Token]:
    parts = [first]
    for part in parts:
        # The parser takes the second of "a lion, a tiger and a bear" for an apposition.
        listing = (item for item in part.all("appos") if item.tag == part.tag and item.child("conj"))
        parts.extend(item for item in (*part.all("conj"), *listing) if item.is_noun or item.tag == "PRP")
    return parts


def _coordination(first: Token, lexicon: Lexicon) -> Entity | None:
    """'Lucy and Tom' are "they"; 'Tom and I' and 'Tom or Bill' are not."""
    if (
        not (first.is_noun or first.tag == "PRP")
        or first.dep in MODIFIERS
        or not first.child("conj", "appos")
    ):
        return None
    parts = _conjuncts(first)
    if len(parts) == 1 or any(
        p.lower in SPEAKERS or any(c.lower == "or" for c in p.all("cc")) for p in parts
    ):
        return None
    if first.dep == "attr" and described_by(first):  # "he was a painter and poet"
        return None
    animate = not first.is_noun or fit_of(first, lexicon).animate
    entity = Entity.of(PEOPLE if animate else Fit(they=0.3, animate=False))
    entity.joint, entity.nouns = True, [first] if first.is_noun and first.child("conj") else []
    return entity


def described_by(noun: Token) -> Token | None:
    """What an apposition, a predicate noun or a name after "called" says more about."""
    head = noun.head
    if head is None:
        return None
    if noun.dep == "appos":
        return head
    if noun.dep == "oprd" and head.lemma in listed("naming_verbs"):
        return head.head if head.dep == "acl" else head.child("dobj", "nsubjpass")
    if noun.dep == "conj" and head.dep == "attr":
        return described_by(head)
    if noun.dep == "attr" and not head.child("expl"):
        subject = understood_subject(head)
        if subject and subject.lemma == "name":  # "The nephew's name was Gerald"
            return subject.child("poss")
        return subject
    return None


def _described(noun: Token, fit: Fit, entities: dict[Token, Entity]) -> Entity | None:
    other = described_by(noun)
    entity = entities.get(other) if other else None
    if entity is None or not _agree(entity, fit):
        return None
    # "His daughter, Mary" is one woman, but "Ann, Sue and Mary" is a list.
    return None if other and other.tag == noun.tag and noun.child("conj") else entity


def _repeated(noun: Token, fit: Fit, known: dict[tuple[str, bool], Entity]) -> Entity | None:
    for key in _keys(noun, fit):
        if (entity := known.get(key)) and _agree(entity, fit):
            same = _same_name if noun.tag.startswith("NNP") else _same_description
            if same(noun, entity):
                return entity
    return None


def _epithet(noun: Token, fit: Fit, mentions: list[Mention]) -> Entity | None:
    """'The old man' is the one man of whom the story has lately spoken, if there is just one."""
    determiner = noun.child("det")
    if noun.lower not in listed("epithets") or not determiner or determiner.lower != "the":
        return None
    if noun.child("prep", "relcl", "acl", "appos") or any(
        c.lower in listed("contrasting") for c in noun.children
    ):
        return None
    gender = "he" if fit.he > fit.she else "she"
    recent = (mention for mention in mentions[-20:] if mention.token.sentence < noun.sentence)
    people = {entity for mention in recent for entity in mention.referents if entity.fit[gender] > 0.3}
    if len(people) != 1 or any(
        people & m.referents.keys() for m in mentions[-20:] if m.token.sentence == noun.sentence
    ):
        return None
    person = people.pop()
    return person if person.fit[gender] > 0.9 and person.nouns[0].tag == "NNP" else None


def _agree(entity: Entity, fit: Fit) -> bool:
    return any(min(old, new) > 0.09 for old, new in zip(entity.fit.values(), fit[:4], strict=True))


def _keys(noun: Token, fit: Fit) -> list[tuple[str, bool]]:
    plural = noun.tag == "NNS"
    if noun.tag.startswith("NNP") and fit.he + fit.she > 0.5:
        return [(part, plural) for part in (noun.lower, *_name_parts(noun))]
    return [(noun.lemma, plural)]


def _name_parts(name: Token) -> list[str]:
    parts = (part.lower.rstrip(".") for part in (*name.all("compound"), name))
    return [part for part in parts if not _is_title(part)]


def _is_title(word: str) -> bool:
    return any(word.rstrip(".") in words(titles) for titles in ("titles", "male_titles", "female_titles"))


def _same_name(name: Token, entity: Entity) -> bool:
    """'Ann Lee' may be 'Ann' or 'Mrs. Lee', but not 'Mary Lee'."""
    parts = set(_name_parts(name))
    others = (set(_name_parts(noun)) for noun in entity.nouns[:3] if noun.tag.startswith("NNP"))
    return all(parts <= other or other <= parts for other in others)


def _same_description(noun: Token, entity: Entity) -> bool:
    """'The dog' is the dog that we know; 'a dog', 'the other dog' and someone else's dog are not."""
    earlier = entity.nouns[-1]
    determiner = noun.child("det")
    if determiner and determiner.lower not in ("the", "this", "that", "these", "those"):
        return False
    owner, old_owner = noun.child("poss"), earlier.child("poss")
    if owner and old_owner and owner.lower != old_owner.lower and owner.is_noun == old_owner.is_noun:
        return False
    new, old = ({word.lower for word in one.all("amod", "compound")} for one in (noun, earlier))
    return not (new - old) & listed("contrasting") and (not new or not old or bool(new & old))
