"""Which step is to blame when players reject a hypothesis? Plain arrays, with no storage in sight.

A hypothesis is sound only if the story was read rightly, its clause was, and every step held: a noisy OR.
Each of these causes has an unknown reliability, one of GRADES, and votes are noisy reports of soundness.
Belief propagation then lets a known bad step, or a story whose other hypotheses failed too, explain a
rejection away. How players vote on a sound pair of each label, and how good each module's rules tend to
be, are estimated on the way.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.int64]
Floats = NDArray[np.float64]

GRADES = np.array([0.05, 0.35, 0.7, 0.98])
BAD = GRADES < 0.5
STEP_PRIOR = np.array([0.1, 0.03, 0.07, 0.8])
READING_PRIOR = np.array([0.03, 0.01, 0.02, 0.94])
PRIOR_RULES = 30
"""How many of a module's own rules STEP_PRIOR is worth."""

# A vote agrees with Watson's label, gives another, or says nonsense.
ON_UNSOUND = np.array([0.08, 0.52, 0.4])
ON_SOUND = np.array([[0.85, 0.1, 0.05], [0.7, 0.25, 0.05], [0.85, 0.1, 0.05]])  # a row a label
PRIOR_VOTES = 100
ROUNDS = 12


@dataclass(frozen=True)
class Ballots:
    """Votes in the order of their pairs. Everything is numbered from 0."""

    pair: Numbers
    address: Numbers
    outcome: Numbers
    weight: Floats


@dataclass(frozen=True)
class Hypotheses:
    label: Numbers
    story: Numbers
    clause: Numbers
    teller: Numbers


@dataclass(frozen=True)
class Steps:
    """Which suspect had a part in which pair."""

    pair: Numbers
    suspect: Numbers

    def with_votes(self, ballots: Ballots) -> tuple[Numbers, Numbers]:
        """Every step with every vote on its pair, as two rows of indices."""
        counts = np.bincount(ballots.pair)
        each = counts[self.pair]
        step = np.repeat(np.arange(len(each)), each)
        place = np.arange(len(step)) - (np.cumsum(each) - each)[step]
        return step, (np.cumsum(counts) - counts)[self.pair[step]] + place


class Belief(NamedTuple):
    """Of each suspect."""

    reliability: Floats
    doubt: Floats
    """The probability that most of what it makes is unsound."""

    @classmethod
    def of(cls, chances: Floats) -> "Belief":
        return cls(chances @ GRADES, chances @ BAD)


class Blame(NamedTuple):
    everyone: Belief
    but_one_address: Belief
    """Without what the harshest address has said against the suspect."""
    nor_one_teller: Belief
    """Without those, and without the stories of the teller on which it has failed most."""


def apportion(ballots: Ballots, hypotheses: Hypotheses, steps: Steps, module: Numbers) -> Blame:
    """`module` gives each suspect's."""
    suspects, pairs, own = len(module), len(hypotheses.label), len(steps.pair)
    stories, clauses = hypotheses.story.max() + 1, hypotheses.clause.max() + 1
    pair = np.concatenate([steps.pair, np.arange(pairs), np.arange(pairs)])
    cause = np.concatenate(
        [steps.suspect, suspects + hypotheses.story, suspects + stories + hypotheses.clause]
    )
    prior = np.log(np.repeat([STEP_PRIOR, READING_PRIOR], [suspects, stories + clauses], axis=0))
    step_of, vote_of = steps.with_votes(ballots)
    suspect_of, address_of = steps.suspect[step_of], ballots.address[vote_of]
    # What one address alone has judged says nothing of the module's other rules.
    shared = np.bincount(_groups(suspect_of, address_of)[0], minlength=suspects) > 1

    on_sound, messages = ON_SOUND, np.zeros((len(pair), len(GRADES)))
    for _ in range(ROUNDS):
        against = np.log(ON_UNSOUND / on_sound)[hypotheses.label[ballots.pair], ballots.outcome]
        against *= ballots.weight
        odds = np.bincount(ballots.pair, against, pairs).astype(float)
        beliefs = prior + _sums(cause, messages, len(prior))
        holds = np.log(_chances(beliefs[cause] - messages) @ GRADES)
        all_hold = np.bincount(pair, holds, pairs)
        others_hold = np.exp(all_hold[pair] - holds)
        messages = (messages + _message(others_hold, odds[pair])) / 2  # damped, or loops would swing
        on_sound = _on_sound(ballots, hypotheses, np.exp(all_hold), odds)
        prior[:suspects] = np.log(_module_priors(_chances(beliefs[:suspects]), module, shared))[module]

    def believe(said: Floats) -> Belief:
        return Belief.of(_chances(prior[:suspects] + _sums(steps.suspect, said, suspects)))

    harshest = _harshest(suspect_of, address_of, against[vote_of])
    rest = odds[steps.pair] - np.bincount(step_of, against[vote_of] * harshest, own)
    by_all, by_rest = (_message(others_hold[:own], said) for said in (odds[steps.pair], rest))
    unluckiest = _harshest(steps.suspect, hypotheses.teller[steps.pair], by_rest[:, 0] - by_rest[:, -1])
    return Blame(believe(by_all), believe(by_rest), believe(by_rest * ~unluckiest[:, None]))


def _message(others_hold: Floats, odds: Floats) -> Floats:
    """The log likelihood of a pair's votes for each grade of one cause. `odds` are for its being unsound."""
    sound = others_hold[:, None] * GRADES
    return np.asarray(np.log(sound + (1 - sound) * _ratio(odds)[:, None]))


def _on_sound(ballots: Ballots, hypotheses: Hypotheses, expected: Floats, odds: Floats) -> Floats:
    sound = expected / (expected + (1 - expected) * _ratio(odds))
    counts = ON_SOUND * PRIOR_VOTES
    np.add.at(counts, (hypotheses.label[ballots.pair], ballots.outcome), sound[ballots.pair] * ballots.weight)
    return np.asarray(counts / counts.sum(axis=1, keepdims=True))


def _module_priors(chances: Floats, module: Numbers, counted: NDArray[np.bool_]) -> Floats:
    counts = STEP_PRIOR * PRIOR_RULES + _sums(module[counted], chances[counted], module.max() + 1)
    return np.asarray(counts / counts.sum(axis=1, keepdims=True))


def _groups(suspect: Numbers, source: Numbers) -> tuple[Numbers, Numbers]:
    """The suspect of each distinct (suspect, source), and which of those each item is."""
    sources = source.max() + 1
    keys, group = np.unique(suspect * sources + source, return_inverse=True)
    return keys // sources, group


def _harshest(suspect: Numbers, source: Numbers, against: Floats) -> NDArray[np.bool_]:
    """Mark the items of the source that has told most against each suspect, if any has."""
    owner, group = _groups(suspect, source)
    harm = np.bincount(group, np.maximum(against, 0))
    order = np.lexsort((harm, owner))
    worst = order[np.diff(owner[order], append=-1) != 0]
    return np.isin(group, worst) & (against > 0)


def _ratio(odds: Floats) -> Floats:
    return np.exp(np.clip(odds, -30, 30))


def _sums(index: Numbers, rows: Floats, size: int) -> Floats:
    return np.column_stack([np.bincount(index, column, size) for column in rows.T]).astype(float)


def _chances(logs: Floats) -> Floats:
    odds = np.exp(logs - logs.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))
