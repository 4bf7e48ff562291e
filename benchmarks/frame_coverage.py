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
from nlp_modules.story import Clause, Monotone, Status

ENTAILED = (Consequence.EQUALITY, Consequence.EFFECT, Consequence.PRECONDITION)
VERBS_LISTED = 40


def asserted(path: Path, watson: Watson) -> Iterator[Clause]:
    with path.open("rb") as file:
        texts = [row.text for row in read_stories(file, path.name) if isinstance(row, Row)]
    for text in texts:
        with suppress(StoryError):
            for clause in watson.analyse(text).clauses:
                if clause.status is Status.ASSERTED and clause.verb.lemma not in ("be", "have"):
                    yield clause


def happened(clause: Clause) -> bool:
    """Rules fire on nothing else."""
    return not clause.doubt and not clause.modal and clause.monotone is Monotone.UP


def covered(clause: Clause, language: Language) -> bool:
    books = ("multiword",) if clause.fixed else ("multiword", "frames")
    return any(found.consequence in ENTAILED for book in books for found in language.infer(book, clause))


def report(path: Path, watson: Watson) -> None:
    clauses = list(asserted(path, watson))
    usable = list(filter(happened, clauses))
    missed = Counter(clause.verb.lemma for clause in usable if not covered(clause, watson.language))
    hits = len(usable) - missed.total()
    totals = {
        "all asserted clauses": len(clauses),
        "those whose parse is trusted": sum(not clause.doubt for clause in clauses),
        "and under no negation, hedge or modal": len(usable),
    }
    print(path.name)
    for name, total in totals.items():
        print(f"  {name:40}{hits:5} of {total:<5}{hits / max(total, 1):7.1%}")
    print("  uncovered:", ", ".join(f"{verb} {count}" for verb, count in missed.most_common(VERBS_LISTED)))


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    watson = Watson.load()
    for path in map(Path, sys.argv[1:]):
        report(path, watson)


if __name__ == "__main__":
    main()
