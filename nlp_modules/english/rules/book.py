"""A book of rules: for clauses that fit a pattern, what follows, what cannot be and what might be."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from nlp_modules.english.data import words
from nlp_modules.english.grammar import definite, is_mass, is_quantified
from nlp_modules.english.rules.pattern import Match, Pattern, read_pattern
from nlp_modules.english.rules.template import Template, read_template
from nlp_modules.errors import RuleError
from nlp_modules.language import Consequence, Inference
from nlp_modules.story import Clause, Phrase, Role, Tense

CONFIDENCE = 0.95
# A rule that names WordNet senses needs this much of the verb's use, in its clause, to fall on them.
SENSE_SHARE = 0.6
FIELDS = ("when", "senses", "confidence", *Consequence)

SenseShares = Callable[[Clause], Mapping[str, float]]


class Rule(NamedTuple):
    name: str
    pattern: Pattern
    senses: tuple[str, ...]
    confidence: float
    conclusions: tuple[tuple[Consequence, str, Template], ...]


class RuleBook:
    def __init__(self, rules: Mapping[str, Mapping[str, Any]], sense_shares: SenseShares) -> None:
        self.rules = [read_rule(name, fields) for name, fields in rules.items()]
        self._sense_shares = sense_shares
        self._by_verb: dict[str, list[Rule]] = defaultdict(list)
        for rule in self.rules:
            for verb in rule.pattern.verbs:
                self._by_verb[verb].append(rule)

    def matches(self, clause: Clause) -> Iterator[tuple[Rule, Match]]:
        for rule in self._by_verb.get(clause.verb.lemma, ()):
            if (match := rule.pattern.match(clause)) and (not rule.senses or self._in_sense(rule, clause)):
                yield rule, match

    def infer(self, clause: Clause) -> Iterator[Inference]:
        for rule, match in self.matches(clause):
            rest = [phrase for phrase in match.rest if _is_circumstance(phrase)]
            known = _as_known(match.bound, clause)
            vague = {name for name, phrase in match.bound.items() if is_quantified(phrase)}
            for consequence, text, template in rule.conclusions:
                # Someone who is drowning has not drowned.
                if clause.progressive and consequence is Consequence.EFFECT:
                    continue
                # If many sat, many others may have stood.
                if consequence is Consequence.EXCLUDES and template.subject.name in vague:
                    continue
                retold = (
                    consequence is Consequence.EQUALITY and template.subject.name == rule.pattern.subject.name
                )
                built = template.build(clause, match.bound if retold else known, rest)
                if built and (built.verb.lemma != clause.verb.lemma or built.phrases != clause.phrases):
                    yield Inference(
                        _aspect(built, clause, consequence),
                        consequence,
                        f"{rule.name}: {text}",
                        rule.confidence,
                    )

    def _in_sense(self, rule: Rule, clause: Clause) -> bool:
        shares = self._sense_shares(clause)
        return sum(shares.get(sense, 0) for sense in rule.senses) >= SENSE_SHARE


def _as_known(bound: Mapping[str, Phrase], clause: Clause) -> Mapping[str, Phrase]:
    """Whoever bought a violin did not steal the violin, though he may have stolen another."""
    if clause.verb.lemma in words("seeking_verbs") or any(map(is_quantified, bound.values())):
        return bound
    return {
        name: definite(phrase) if _is_introduced(phrase, clause) else phrase for name, phrase in bound.items()
    }


def _is_introduced(phrase: Phrase, clause: Clause) -> bool:
    if phrase.head.lemma in words("vague_amounts") or phrase.types & {"measure", "time"}:
        return False
    if phrase.determiner:
        return phrase.determiner in ("a", "an")
    # "Cats eat fish" speaks of no fish in particular.
    particular = clause.tense is Tense.PAST or clause.progressive
    return particular and (phrase.plural or (is_mass(phrase.head.lemma) and "thing" in phrase.types))


def _is_circumstance(phrase: Phrase) -> bool:
    """Where and when it happened, which holds whatever verb tells of it."""
    if phrase.role is Role.ADVERBIAL:
        return "time" in phrase.types
    return phrase.marker in words("place_markers") | words("movable_markers") and phrase.nominal


def _aspect(built: Clause, source: Clause, consequence: Consequence) -> Clause:
    """What is still going on, or is already over, stays so when it is put in other words."""
    if consequence in (Consequence.EFFECT, Consequence.PRECONDITION) or built.perfect or built.modal:
        return built
    if built.verb.lemma in words("stative_verbs"):
        return built
    if consequence is Consequence.GUESS and (source.perfect or source.progressive):
        return _guess_aspect(built, source)
    return built._replace(
        progressive=built.progressive or source.progressive, perfect=source.perfect and not built.progressive
    )


def _guess_aspect(built: Clause, source: Clause) -> Clause:
    """A guess may be about how it ends: the wolf that is chasing a lamb "will catch" it."""
    if source.tense is Tense.PAST or not source.progressive:
        return built._replace(tense=Tense.PAST)
    said = {built.verb.lemma, *(word for phrase in built.phrases for word in phrase.head.lemma.split())}
    if built.progressive or said.isdisjoint(words("outcome_words")):
        return built._replace(progressive=True)
    return built._replace(modal="will")


def read_rule(name: str, fields: Mapping[str, Any]) -> Rule:
    try:
        if unknown := fields.keys() - set(FIELDS):
            raise RuleError(f"There is no field {min(unknown)!r}; there are: {', '.join(FIELDS)}.")
        pattern = read_pattern(fields.get("when", ""))
        conclusions = tuple(
            (kind, text, read_template(text)) for kind in Consequence for text in fields.get(kind, ())
        )
        for _, text, template in conclusions:
            if unbound := template.names - pattern.names:
                raise RuleError(f"{text!r} uses {min(unbound)}, which the pattern does not bind.")
    except RuleError as error:
        raise RuleError(f"Rule {name!r}: {error}") from None
    return Rule(
        name, pattern, tuple(fields.get("senses", ())), fields.get("confidence", CONFIDENCE), conclusions
    )
