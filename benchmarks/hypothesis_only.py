"""How well the label can be guessed from the hypothesis's words alone. Needs the `bench` extra.

python -m benchmarks.hypothesis_only PAIRS.jsonl
"""

import json
import sys
from collections import Counter
from pathlib import Path

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

FOLDS = 5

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
