"""The hypothesis-only baseline: how well a label can be guessed without reading the premise."""

import warnings
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

FOLDS = 5
FEWEST_PAIRS = 100
FEWEST_STORIES = 10


class Baseline(NamedTuple):
    pairs: int
    majority: float
    """The accuracy of always giving the commonest label."""
    accuracies: dict[str, float]


def hypothesis_only(
    hypotheses: Sequence[str], labels: Sequence[str], stories: Sequence[str]
) -> Baseline | None:
    """Cross-validated over bags of words, with no story on both sides. None if the data is too little."""
    if len(labels) < FEWEST_PAIRS or len(set(stories)) < FEWEST_STORIES or len(set(labels)) < 2:
        return None
    # A second to import, which a small export is spared.
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import GroupKFold, cross_val_score
    from sklearn.naive_bayes import MultinomialNB
    from sklearn.pipeline import make_pipeline

    classifiers = {"Logistic regression": LogisticRegression(max_iter=1000), "Naive Bayes": MultinomialNB()}
    accuracies = {}
    for name, classifier in classifiers.items():
        model = make_pipeline(CountVectorizer(token_pattern=r"\w+"), classifier)
        try:
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                scores = cross_val_score(
                    model, hypotheses, labels, groups=stories, cv=GroupKFold(FOLDS), error_score="raise"
                )
        except ValueError:  # a fold was left with one label, or no word, to learn from
            return None
        accuracies[name] = float(scores.mean())
    return Baseline(len(labels), max(Counter(labels).values()) / len(labels), accuracies)
