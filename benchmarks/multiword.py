"""Recall of multiword predicates on annotated sentences, by split and category.

python benchmarks/multiword.py FILE

FILE is JSON Lines with `text`, `spans` (of the predicate's words), `category` and `split`, such as the verbal
multiword expressions of STREUSLE. It is not part of the project.

A predicate is "a unit" if its verb's clause is marked as one, together with another of its words. It is
"explained" if a rule has an entailment for it, and "entailed" if Watson draws one: that is never from a
negation, a wish, a command or a doubtful parse.
"""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from generation import Watson
from nlp_modules.errors import StoryError
from nlp_modules.language import Consequence
from nlp_modules.story import Clause

ENTAILING = (Consequence.EQUALITY, Consequence.EFFECT, Consequence.PRECONDITION)
MEASURES = ("a unit", "explained", "entailed")


def is_unit(clause: Clause, text: str, spans: Sequence[Sequence[int]]) -> bool:
    others = {text[start:end].lower() for start, end in spans if start != clause.verb.start}
    joined = {phrase.head.text.lower().split(" ")[0] for phrase in clause.walk() if phrase.fixed}
    markers = {word for phrase in clause.phrases for word in phrase.marker.split()}
    return clause.fixed and len(others) < len(spans) and not others.isdisjoint(joined | markers)


def measure(watson: Watson, text: str, spans: Sequence[Sequence[int]]) -> list[str]:
    try:
        unit = next((clause for clause in watson.analyse(text).clauses if is_unit(clause, text, spans)), None)
    except StoryError:
        return []
    if unit is None:
        return []
    explained = any(found.consequence in ENTAILING for found in watson.language.infer("multiword", unit))
    drawn = watson.study(text, top=200, modules=["multiword"]).hypotheses
    entailed = any(one.clause == unit.number and one.expected == "entailment" for one in drawn)
    return [name for name, reached in zip(MEASURES, (True, explained, entailed), strict=True) if reached]


def main() -> None:
    if len(sys.argv) != 2 or not Path(sys.argv[1]).is_file():
        print(f"Skipped: there is no file of annotated sentences.\n\n{__doc__}", file=sys.stderr)
        return
    watson = Watson.load()
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for line in Path(sys.argv[1]).read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        reached = measure(watson, row["text"], row["spans"])
        for category in (row["category"], "all"):
            counts[row["split"], category].update(["total", *reached])
    print(f"{'split':7}{'category':11}{'total':>6}", *(f"{name:>10}" for name in MEASURES))
    for (split, category), count in sorted(counts.items()):
        shares = (f"{count[name] / count['total']:10.0%}" for name in MEASURES)
        print(f"{split:7}{category:11}{count['total']:6}", *shares)


if __name__ == "__main__":
    main()
