"""How well the label can be guessed from the hypothesis's words alone.

python -m benchmarks.hypothesis_only PAIRS.jsonl
"""

import json
import re
import sys
from collections import Counter
from pathlib import Path

from game.exporting.baseline import FOLDS, hypothesis_only


def hints(pairs, label, share):
    """Words found under a label three standard deviations more often than its share would have them."""
    uses, own = Counter(), Counter()
    for pair in pairs:
        words = set(re.findall(r"\w+", pair["hypothesis"].lower()))
        uses.update(words)
        own.update(words if pair["expected"] == label else ())
    return sorted(
        word
        for word, n in uses.items()
        if n > 5 and own[word] - n * share > 3 * (n * share * (1 - share)) ** 0.5
    )


if __name__ == "__main__":
    pairs = [json.loads(line) for line in Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()]
    hypotheses, labels, stories = (
        [pair[field] for pair in pairs] for field in ("hypothesis", "expected", "text")
    )
    baseline = hypothesis_only(hypotheses, labels, stories)
    if baseline is None:
        sys.exit("Too few pairs, stories or labels to measure.")
    print(f"{len(pairs)} pairs, majority class {baseline.majority:.3f}, {FOLDS} folds split by story")
    for name, accuracy in baseline.accuracies.items():
        print(f"{name}: {accuracy:.3f}, {100 * (accuracy - baseline.majority):+.1f} points")
    with_not = Counter(pair["expected"] for pair in pairs if " not " in pair["hypothesis"])
    print(
        'Share with "not":',
        ", ".join(f"{label} {with_not[label] / n:.3f}" for label, n in Counter(labels).items()),
    )
    for label, total in Counter(labels).items():
        print(f"Words that hint at {label}:", " ".join(hints(pairs, label, total / len(pairs))))
