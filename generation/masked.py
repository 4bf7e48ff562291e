"""Ask a masked language model how well a word fits: in "Tom came in his ___", "car" ranks near the top."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from generation.encoder import MAX_TOKENS, Encoder, Vector

UNRANKED = 1_000_000
"""The rank of a word that is not one whole word of the model's vocabulary."""

BATCH = 64
# A row of the output layer is 768 integers within ±127. Its product with an integer vector of this length
# stays under 2**24 at every step, so float32 is exact, in whatever order BLAS adds for a given batch size.
STATE_LENGTH = 4700


class Blank(NamedTuple):
    """The model reads `context`, then `before`, a blank and `after`; `word` is tried in the blank."""

    context: str
    before: str
    after: str
    word: str


class MaskedModel:
    def __init__(self, path: Path) -> None:
        self._encoder = Encoder(path)
        self._head = self._encoder.head
        self._output = self._head.pop("output").astype(np.float32)
        self._words: list[str] = self._head["names"].tolist()
        self._index = {word: index for index, word in enumerate(self._words)}
        self._start, self._end, self._mask = map(self._encoder.special, ("[CLS]", "[SEP]", "[MASK]"))

    def ranks(self, questions: Sequence[Blank]) -> list[int]:
        """Each word's rank among whole words, from 0. Several words for one blank cost as much as one."""
        asked: dict[tuple[str, str, str], list[int]] = {}
        for number, question in enumerate(questions):
            if question.word.lower() in self._index:
                asked.setdefault(question[:3], []).append(number)
        ranks = [UNRANKED] * len(questions)
        blanks = list(asked)
        for start in range(0, len(blanks), BATCH):
            batch = blanks[start : start + BATCH]
            for blank, logits in zip(batch, self._logits(batch), strict=True):
                for number in asked[blank]:
                    own = logits[self._index[questions[number].word.lower()]]
                    ranks[number] = int(np.count_nonzero(logits > own))
        return ranks

    def best(self, blank: Blank, n: int) -> list[str]:
        """The `n` whole words that fit best, in lower case. `blank.word` plays no part."""
        (logits,) = self._logits([blank[:3]])
        return [self._words[index] for index in np.argsort(-logits, kind="stable")[:n]]

    def _logits(self, blanks: Sequence[tuple[str, str, str]]) -> Vector:
        inputs = [self._input(*blank) for blank in blanks]
        states = self._encoder.states(inputs, [ids.index(self._mask) for ids in inputs])
        with self._encoder.one_thread():
            vectors = [self._transform(state) for state in states]
            steps = np.array([[np.linalg.norm(vector) / STATE_LENGTH] for vector in vectors], np.float32)
            products = (self._output @ np.rint(np.array(vectors) / steps).T).T
        logits: Vector = products * steps * self._head["output_scale"] + self._head["output_bias"]
        return logits

    def _input(self, context: str, before: str, after: str) -> list[int]:
        # Of a text too long for the model, keep what is nearest to the blank.
        reach = MAX_TOKENS // 3 - 2
        pieces = self._encoder.pieces
        sentence = [*pieces(before)[-reach:], self._mask, *pieces(after)[:reach], self._end]
        lead = pieces(context)[-(MAX_TOKENS - len(sentence) - 2) :]
        return [self._start, *lead, self._end, *sentence] if lead else [self._start, *sentence]

    def _transform(self, state: Vector) -> Vector:
        """The head's dense layer, GELU and layer normalisation."""
        dense = self._head["dense"] @ state + self._head["dense_bias"]
        gelu = dense * (1 + np.array([math.erf(x) for x in (dense / math.sqrt(2)).tolist()], np.float32)) / 2
        vector: Vector = (gelu - gelu.mean()) / gelu.std() * self._head["gain"] + self._head["shift"]
        return vector
