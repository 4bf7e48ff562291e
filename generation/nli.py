"""An NLI model's opinion of a premise and a hypothesis."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from generation.encoder import MAX_TOKENS, Encoder, Vector


class NliModel:
    def __init__(self, path: Path) -> None:
        self._encoder = Encoder(path)
        self._start, self._end = map(self._encoder.special, ("<s>", "</s>"))

    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[dict[str, float]]:
        """For each (premise, hypothesis), the probabilities of entailment, neutral and contradiction."""
        states = self._encoder.states([self._input(*pair) for pair in pairs], [0] * len(pairs))
        with self._encoder.one_thread():
            return [self._probabilities(state) for state in states]

    def _input(self, premise: str, hypothesis: str) -> list[int]:
        # A pair too long for the model loses the end of its premise.
        second = self._encoder.pieces(hypothesis)[: MAX_TOKENS // 2]
        first = self._encoder.pieces(premise)[: MAX_TOKENS - len(second) - 4]
        return [self._start, *first, self._end, self._end, *second, self._end]

    def _probabilities(self, state: Vector) -> dict[str, float]:
        head = self._encoder.head
        logits = head["output"] @ np.tanh(head["dense"] @ state + head["dense_bias"]) + head["output_bias"]
        odds = np.exp(logits.astype(np.float64) - logits.max())
        return dict(zip(head["names"].tolist(), (odds / odds.sum()).tolist(), strict=True))
