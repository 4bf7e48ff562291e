"""Watson's monotonicity marks against MED, and his verb signatures against Ross and Pavlick's ratings.

python -m benchmarks.logic DATA_FOLDER
"""

import json
import re
import sys
from collections import Counter
from pathlib import Path
from statistics import mean

from generation import Watson
from nlp_modules.english.status import signatures
from nlp_modules.errors import StoryError
from nlp_modules.story import Kind, Monotone, Status

TAGS = {"upward_monotone": Monotone.UP, "downward_monotone": Monotone.DOWN, "non_monotone": Monotone.NONE}


def read(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def edit_place(premise, hypothesis):
    """The offset of the premise's first word that the hypothesis changes or adds to."""
    pairs = enumerate(zip(premise.lower(), hypothesis.lower(), strict=False))
    shared = next((place for place, (old, new) in pairs if old != new), len(premise))
    words = list(re.finditer(r"\w+", premise))
    return next((word.start() for word in words if word.end() > shared), words[-1].start())


def mark_at(watson, text, place):
    """The mark of the nearest word at or after a place, or None if Watson would not touch it."""
    try:
        story = watson.analyse(text)
    except StoryError:
        return None
    marks = []
    for clause in story.clauses:
        usable = clause.status is Status.ASSERTED and not clause.doubt
        marks.append((clause.verb.start, clause.monotone if usable else None))
        for phrase in clause.walk():
            if phrase.kind is not Kind.VERBATIM and not phrase.pronoun:
                marks.append((phrase.head.start, phrase.monotone if usable else None))
    after = [pair for pair in marks if pair[0] >= place]
    return min(after, key=lambda pair: (pair[0], pair[1] is None))[1] if after else None


def monotonicity(watson, rows):
    counts = Counter()
    for row in rows:
        gold = next(mark for tag, mark in TAGS.items() if tag in row["tags"])
        counts[mark_at(watson, row["premise"], edit_place(row["premise"], row["hypothesis"])), gold] += 1
    print(f"MED, {len(rows)} pairs; the mark where the hypothesis edits the premise:")
    for mark in (Monotone.UP, Monotone.DOWN):
        given = sum(n for (own, _), n in counts.items() if own is mark)
        wanted = sum(n for (_, gold), n in counts.items() if gold is mark)
        right = counts[mark, mark]
        print(f"  {mark}: precision {right / given:.3f} ({right} of {given}), recall {right / wanted:.3f}")
    declined = sum(n for (own, _), n in counts.items() if own in (None, Monotone.NONE))
    print(f"  neither, or not in an asserted clause: {declined / len(rows):.3f}")


def signature_table(rows):
    known = [(row, signatures(row["complement_type"]).get(row["verb"])) for row in rows]
    listed = [(row, own) for row, own in known if own]
    same = sum((own or "o/o") == row["signature"] for row, own in known)
    print(f"Signatures: {same} of {len(rows)} as published (unlisted counts as o/o); {len(listed)} listed")


def complement_status(watson, text, verb):
    try:
        clauses = watson.analyse(text).clauses
    except StoryError:
        return None
    under = (
        c for c in clauses if c.link == "complement" and clauses[c.parent].verb.lemma == verb and not c.doubt
    )
    return next((clause.status for clause in under), None)


def veridicality(watson, rows):
    """People rated each complement from -2, surely false, to 2, surely true."""
    ratings = {status: [] for status in (*Status, None)}
    for row in rows:
        for text, rated in (("premise", "ratings"), ("negated_premise", "negated_ratings")):
            ratings[complement_status(watson, row[text], row["verb"])].append(mean(row[rated]))
    print(f"Veridicality, {2 * len(rows)} sentences, plain and negated:")
    for status, values in ratings.items():
        true, false = mean(value >= 2 / 3 for value in values), mean(value <= -2 / 3 for value in values)
        print(f"  {status or 'no clause found'}: {len(values)}, rated true {true:.3f}, false {false:.3f}")


if __name__ == "__main__":
    folder, watson = Path(sys.argv[1]), Watson.load()
    monotonicity(watson, read(folder / "med.jsonl"))
    signature_table(read(folder / "verb-signatures.jsonl"))
    veridicality(watson, read(folder / "veridicality.jsonl"))
