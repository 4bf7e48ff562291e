"""Put another of the same kind: "Tom sat in the kitchen" contradicts "Tom sat in the garage"."""

from collections.abc import Iterator
from dataclasses import dataclass

from nlp_modules.module import Context, Module, Relation, Step
from nlp_modules.settings import setting
from nlp_modules.story import Clause, Kind, Phrase, Role, Word
from nlp_modules.variety import pick
from nlp_modules.words import everyday
from nlp_modules.words.everyday import Contrast, by_word, is_free, kinds_of, listed, reword


@dataclass(frozen=True)
class Siblings(Module):
    name = "siblings"
    summary = "Watson mixes up colours, places, days and other things of one kind."
    level = 2

    choices: int = setting(2, "How many new words are offered for an old one.", least=1, most=10)

    def apply(self, clause: Clause, context: Context) -> Iterator[Step]:
        if not everyday.is_plain_fact(clause):
            return
        yield from self._nouns(clause, context)
        yield from self._looks(clause, context)
        for kind, new in everyday.other_verbs(clause, "everyday", context):
            changed = clause._replace(verb=Word.new(new))
            # Who stood may have sat a moment later, unless the clause shows one moment.
            yield self._step(changed, kind, clause.verb.lemma, new, 0.92, kind.sure or clause.progressive)

    def _nouns(self, clause: Clause, context: Context) -> Iterator[Step]:
        nouns = by_word(context.language, "everyday", "nouns")
        for phrase in clause.walk():
            old = phrase.head.lemma.lower()
            if old not in nouns or not _is_swappable(phrase, clause, context):
                continue
            if kind := next((kind for kind in nouns[old] if _suits(kind, phrase, clause, context)), None):
                # Something is in one place at one time, but who bought a hat may have bought a coat too.
                sole = kind.sure and phrase.role not in (Role.SUBJECT, Role.OBJECT)
                confidence = 0.93 if sole else 0.88 if _is_pinned(phrase, clause) else 0.82
                deniable = sole and _is_one_occasion(phrase, clause)
                for new in self._rivals(kind, old, context):
                    yield self._step(reword(clause, phrase, new), kind, old, new, confidence, deniable)

    def _looks(self, clause: Clause, context: Context) -> Iterator[Step]:
        """Colours and materials."""
        language = context.language
        looks = by_word(language, "everyday", "looks")
        for adjective, bearer, predicate in everyday.qualities(clause, language):
            old = adjective.head.lemma
            if old not in looks or adjective.modifiers or adjective.tail:
                continue
            kinds = kinds_of(bearer, language)
            kind = next((kind for kind in looks[old] if kind.of(kinds)), None)
            if kind is None or sum(part.head.lemma in kind.words for part in bearer.modifiers) > 1:
                continue
            confidence = 0.96 if predicate else 0.9 if language.is_definite(bearer) else 0.94
            for new in self._rivals(kind, old, context):
                yield self._step(reword(clause, adjective, new), kind, old, new, confidence, predicate)

    def _rivals(self, kind: Contrast, old: str, context: Context) -> list[str]:
        count = 1 if kind.within else self.choices  # the masked model takes few questions
        return pick(kind.rivals(old, context.story.lemmas), count, context.story, old)

    def _step(
        self, clause: Clause, kind: Contrast, old: str, new: str, confidence: float, deniable: bool
    ) -> Step:
        return self.step(
            clause,
            Relation.ALTERNATION,
            f"{kind.name}: {old} > {new}",
            f"The story says “{old}”, not “{new}”.",
            confidence=confidence,
            within=kind.within,
            last=not deniable,
        )


def _is_swappable(phrase: Phrase, clause: Clause, context: Context) -> bool:
    """The noun is on its own: "a bowl *of soup*" and "a *police* car" do not suit every sibling."""
    language = context.language
    if not is_free(phrase) or phrase.fixed or not phrase.nominal or language.is_quantified(phrase):
        return False
    if any(part.marker not in listed(language, "locatives") for part in phrase.tail):
        return False
    suit_all = listed(language, "plain_adjectives")
    if any(p.head.lemma not in suit_all and "time" not in p.types & phrase.types for p in phrase.modifiers):
        return False
    if phrase.role is Role.SUBJECT and language.is_definite(phrase) and not phrase.owner:
        return False  # "the cat" would be one that the story does not have
    in_list = any(phrase in part.conjuncts for part in clause.walk())
    return not (clause.fixed or in_list or everyday.is_repeated(phrase, clause))


def _suits(kind: Contrast, phrase: Phrase, clause: Clause, context: Context) -> bool:
    language = context.language
    if (phrase.marker or phrase.role.value) not in kind.where or not kind.cues.isdisjoint(
        context.story.lemmas
    ):
        return False
    if kind.verbs and clause.verb.lemma not in kind.verbs:
        return False
    owns = not clause.verb.original or (
        not kind.verbs and clause.verb.lemma in language.words("stative_verbs")
    )
    if owns and not phrase.marker:
        return False  # to have or like a cat rules out no dog
    if phrase.kind is Kind.NAME and "time" not in kind.parents:
        return False
    if "person" in kind.parents:
        gendered = language.words("third_person") | language.words("reflexives")
        others = (part for part in clause.walk() if part is not phrase.owner)
        if not gendered.isdisjoint(everyday.words_of(others)) or not _is_pinned(phrase, clause):
            return False
    return _has_article(kind, phrase, context) and kind.of(_form(phrase, context))


def _has_article(kind: Contrast, phrase: Phrase, context: Context) -> bool:
    """The article must suit the new noun too: "ate pizza" does not give "ate sandwich"."""
    counted = phrase.plural or (bool(phrase.determiner) and not context.language.is_definite(phrase))
    if kind.bare:
        return not counted or phrase.determiner in listed(context.language, "mass_determiners")
    return phrase.plural or bool(phrase.determiner or phrase.owner)


def _form(phrase: Phrase, context: Context) -> frozenset[str]:
    features = {
        "owned": phrase.owner,
        "plural": phrase.plural,
        "definite": context.language.is_definite(phrase),
    }
    return frozenset(name for name, holds in features.items() if holds)


def _is_pinned(phrase: Phrase, clause: Clause) -> bool:
    """The more else the clause keeps, the surer a reader is that it tells of the same event."""
    return bool(phrase.numeral or phrase.modifiers) or len(clause.phrases) > 2 or clause.progressive


def _is_one_occasion(phrase: Phrase, clause: Clause) -> bool:
    """One who went to the park may also have gone to the zoo; a time or a whereabouts has no such rival."""
    placed = clause.progressive or clause.passive or clause.find(Role.OBJECT) is not None
    return any(part is phrase for part in clause.phrases) and (placed or "time" in phrase.types)
