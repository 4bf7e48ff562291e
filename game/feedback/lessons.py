"""From the votes to a lesson on each rule and sense: how reliable it is, and whether it must retire."""

from collections import defaultdict
from collections.abc import Mapping, Set
from dataclasses import dataclass, replace

import numpy as np

from game.feedback.blame import Numbers, Steps, apportion
from game.feedback.parts import Part
from game.feedback.testimony import Testimony

SURE = 0.9
"""The doubt at which a rule retires, with its harshest address left out."""
LIKELY = 0.5
ACCEPTED = 0.85
FEWEST_ADDRESSES = 3
FEWEST_STORIES = 3
ONE_PERSON = 0.6
"""What is left of a reliability, at the least, after all that one address or one teller can do to it."""


@dataclass(frozen=True, slots=True)
class Lesson:
    reliability: float
    doubt: float
    rejected: bool
    grounds: dict[str, int]
    """Of the `pairs` heard, how many were `rejected`, on how many `stories`, by how many `addresses`."""


def draw(testimony: Testimony, pinned: Set[Part] = frozenset()) -> dict[Part, Lesson]:
    """A swap and its sense stand on the same votes and would share the blame, so each is tried by itself."""
    of_rules = _try(testimony, senses=False)
    found = _try(testimony, senses=True) | of_rules
    for rule, *senses in testimony.made_with:
        # A sense is as good as its best use, for its bad rules answer for themselves.
        for sense in senses if of_rules[rule].reliability > ACCEPTED else ():
            if found[sense].reliability < of_rules[rule].reliability:
                found[sense] = replace(of_rules[rule], grounds=found[sense].grounds)
    # A pin changes no figure. A pinned sense keeps its rules in use, too.
    spared = {rule for rule, *senses in testimony.made_with if not pinned.isdisjoint(senses)}
    found |= {part: replace(found[part], rejected=False) for part in found.keys() & {*spared, *pinned}}
    return {part: lesson for part, lesson in found.items() if part.kind != "aside"}


def _try(testimony: Testimony, *, senses: bool) -> dict[Part, Lesson]:
    """Each step is charged to its rule, or with `senses` to those, if it has any."""
    pairs_of: dict[Part, set[int]] = defaultdict(set)
    module_of = {}
    for (rule, *own), pairs in testimony.made_with.items():
        for suspect in own if senses and own else [rule]:
            pairs_of[suspect].update(pairs)
            module_of[suspect] = rule.name.partition("/")[0]
    steps = _steps(pairs_of)
    module = np.unique(list(module_of.values()), return_inverse=True)[1]
    blame = apportion(testimony.ballots, testimony.hypotheses, steps, module)

    reliability = np.maximum(blame.everyone.reliability, ONE_PERSON * blame.nor_one_teller.reliability)
    doubt = blame.but_one_address.doubt
    grounds = _grounds(testimony, steps)
    rejected = (doubt >= SURE) & (blame.nor_one_teller.doubt >= LIKELY)
    rejected &= (grounds["addresses"] >= FEWEST_ADDRESSES) & (grounds["stories"] >= FEWEST_STORIES)
    return {
        part: Lesson(
            round(float(reliability[at]), 2),
            round(float(doubt[at]), 2),
            bool(rejected[at]),
            {name: int(counts[at]) for name, counts in grounds.items()},
        )
        for at, part in enumerate(pairs_of)
    }


def _steps(pairs_of: Mapping[Part, set[int]]) -> Steps:
    pairs = [sorted(some) for some in pairs_of.values()]
    return Steps(np.concatenate(pairs), np.repeat(np.arange(len(pairs)), [len(some) for some in pairs]))


def _grounds(testimony: Testimony, steps: Steps) -> dict[str, Numbers]:
    ballots, suspects = testimony.ballots, steps.suspect.max() + 1
    against = ballots.outcome > 0
    lost = np.bincount(ballots.pair, np.where(against, ballots.weight, -ballots.weight)) > 0
    step, vote = steps.with_votes(ballots)
    counted = against[vote] & lost[ballots.pair[vote]]

    def distinct(suspect: Numbers, things: Numbers) -> Numbers:
        size = things.max(initial=0) + 1
        return np.bincount(np.unique(suspect * size + things) // size, minlength=suspects)

    failed = lost[steps.pair]
    return {
        "pairs": np.bincount(steps.suspect),
        "rejected": np.bincount(steps.suspect[failed], minlength=suspects),
        "stories": distinct(steps.suspect[failed], testimony.hypotheses.story[steps.pair[failed]]),
        "addresses": distinct(steps.suspect[step[counted]], ballots.address[vote[counted]]),
    }
