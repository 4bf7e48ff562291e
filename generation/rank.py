"""Realise each chain's clause, score it with KenLM, and weigh how good a hypothesis it would make."""

import math
import re
from collections.abc import Iterable
from typing import NamedTuple

from generation.chain import Chain
from generation.fluency import Fluency
from nlp_modules.language import Language
from nlp_modules.module import Context
from nlp_modules.story import Clause, Kind, Monotone, Role

WORD = re.compile(r"\w+")
LONGEST = 24
EASY_LENGTH = 9


class Candidate(NamedTuple):
    chain: Chain
    text: str
    words: frozenset[str]
    score: float
    """Naturalness against the source clause."""
    merit: float
    negative: bool


def rank(chains: Iterable[Chain], context: Context, fluency: Fluency) -> list[Candidate]:
    """One candidate a sentence, from its best chain."""
    language = context.language
    story = f" {' '.join(WORD.findall(context.story.text.lower()))} "
    sentences = {tuple(WORD.findall(part)) for part in re.split(r"[.!?]", context.story.text.lower())}
    known = {word[:4] for word in story.split()}
    baselines: dict[int, float] = {}
    best: dict[str, Candidate] = {}
    labels: dict[str, set[str]] = {}
    for chain in chains:
        text = language.realise(chain.clause)
        words = WORD.findall(text.lower())
        labels.setdefault(text, set()).add(chain.label)
        fresh = {word for word in words if word not in context.story.lemmas}
        if (
            len(words) > LONGEST
            or '"' in text
            or tuple(words) in sentences
            or fresh & language.words("offensive")
        ):
            continue
        if _is_garbled(chain.clause):
            continue
        if chain.source.number not in baselines:
            baselines[chain.source.number] = fluency.score(language.realise(chain.source))
        score = fluency.score(text) - baselines[chain.source.number]
        merit = chain.confidence * _naturalness(score) * _clarity(chain.clause, len(words), language)
        if f" {' '.join(words)} " in story:
            merit *= 0.5 if chain.label == "entailment" else 0.9
        elif chain.label == "entailment" and all(
            w[:4] in known for w in fresh - language.words("function_words")
        ):
            merit *= 0.88  # researchers gain most from words that the story does not have
        if text not in best or merit > best[text].merit:
            negative = not language.words("negations").isdisjoint(words)
            best[text] = Candidate(chain, text, frozenset(words), score, merit, negative)
    # Where chains disagree on a sentence's label, one of them misread the story.
    return [candidate for text, candidate in best.items() if len(labels[text]) == 1]


def _is_garbled(clause: Clause) -> bool:
    """A pronoun was given its name, and then the same name comes again: "In Tom's house, Tom slept"."""
    named: set[int] = set()
    for phrase in clause.walk():
        if phrase.pronoun:
            named.add(phrase.entity)
        elif phrase.entity in named and phrase.kind is not Kind.PRONOUN:
            return True
    return False


def _naturalness(score: float) -> float:
    """From 0.7 to 1: the language model orders sound sentences, but cannot make up for unsound logic."""
    return 0.7 + 0.3 / (1 + math.exp(-max(-20.0, 3 * score + 1.5)))


def _clarity(clause: Clause, length: int, language: Language) -> float:
    clarity = 0.975 ** max(0, length - EASY_LENGTH) * (0.9 if length < 3 else 1)
    for phrase in clause.walk():
        if phrase.kind is Kind.PRONOUN and phrase.head.original:
            if phrase.head.lemma in language.words("vague_pronouns"):
                clarity *= 0.6 if phrase.role is Role.SUBJECT else 0.75
            elif phrase.head.lemma in language.words("third_person"):
                clarity *= 0.88
        elif phrase.kind is Kind.VERBATIM and phrase.head.original:
            clarity *= 0.93
    return float(clarity * (0.9 if clause.monotone is Monotone.NONE else 1))
