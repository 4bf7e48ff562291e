"""How many of the clauses that stories assert get an entailment from the verb-frame or multiword rules.

python benchmarks/frame_coverage.py STORIES...

STORIES is any file that `deerstalker generate --input` reads. Clauses of "be" and "have" are left out.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from generation import Watson
from generation.stories import Row, read_stories
from nlp_modules.errors import StoryError
from nlp_modules.language import Consequence, Language
from nlp_modules.story import Clause, Status

REASONED = frozenset({Consequence.EQUALITY, Consequence.EFFECT, Consequence.PRECONDITION})
ENTAILED = REASONED | {Consequence.PARAPHRASE}
VERBS_LISTED = 40


def asserted(path: Path, watson: Watson) -> Iterator[Clause]:
    with path.open("rb") as file:
        texts = [row.text for row in read_stories(file, path.name) if isinstance(row, Row)]
    for text in texts:
        with suppress(StoryError):
            for clause in watson.analyse(text).clauses:
                if clause.status is Status.ASSERTED and clause.verb.lemma not in ("be", "have"):
                    yield clause


def consequences(clause: Clause, language: Language) -> set[Consequence]:
    """As the two modules draw them: none from a doubted parse, and each book for its own clauses."""
    if clause.doubt:
        return set()
    return {found.consequence for found in language.infer("multiword" if clause.fixed else "frames", clause)}


def report(path: Path, watson: Watson) -> None:
    found = [(clause, consequences(clause, watson.language)) for clause in asserted(path, watson)]
    trusted = [(clause, kinds) for clause, kinds in found if not clause.doubt]
    missed = Counter(clause.verb.lemma for clause, kinds in trusted if not kinds & ENTAILED)
    hits = len(trusted) - missed.total()
    rows = {
        "all asserted clauses": (hits, len(found)),
        "not counting paraphrases": (sum(bool(kinds & REASONED) for _, kinds in found), len(found)),
        "those whose parse is trusted": (hits, len(trusted)),
    }
    print(path.name)
    for name, (count, total) in rows.items():
        print(f"  {name:40}{count:5} of {total:<5}{count / max(total, 1):7.1%}")
    print("  uncovered:", ", ".join(f"{verb} {count}" for verb, count in missed.most_common(VERBS_LISTED)))


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    watson = Watson.load()
    for path in map(Path, sys.argv[1:]):
        report(path, watson)


if __name__ == "__main__":
    main()
