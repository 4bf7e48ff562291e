"""How well the label can be guessed from the hypothesis's words alone. Needs the `bench` extra.

python -m benchmarks.hypothesis_only PAIRS.jsonl
"""

import json
import re
import sys
from collections import Counter
from pathlib import Path

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

FOLDS = 5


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
    majority = max(Counter(labels).values()) / len(labels)
    print(f"{len(pairs)} pairs, majority class {majority:.3f}, {FOLDS} folds split by story")
    for classifier in (LogisticRegression(max_iter=1000), MultinomialNB()):
        model = make_pipeline(CountVectorizer(token_pattern=r"\w+"), classifier)
        accuracy = cross_val_score(model, hypotheses, labels, groups=stories, cv=GroupKFold(FOLDS)).mean()
        print(f"{type(classifier).__name__}: {accuracy:.3f}, {100 * (accuracy - majority):+.1f} points")
    with_not = Counter(pair["expected"] for pair in pairs if " not " in pair["hypothesis"])
    print(
        'Share with "not":',
        ", ".join(f"{label} {with_not[label] / n:.3f}" for label, n in Counter(labels).items()),
    )
    for label, total in Counter(labels).items():
        print(f"Words that hint at {label}:", " ".join(hints(pairs, label, total / len(pairs))))
