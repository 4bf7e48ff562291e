"""A converted transformer on one thread: its tokeniser, its encoder and the weights of its head."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import ctranslate2
import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController
from tokenizers import Tokenizer

from generation.resources import ResourceError

MAX_TOKENS = 512
BATCH_TOKENS = 1024

Vector = NDArray[np.float32]


class Encoder:
    def __init__(self, path: Path) -> None:
        try:
            self._model = ctranslate2.Encoder(str(path), compute_type="int8", intra_threads=1)
            self._tokenizer = Tokenizer.from_file(str(path / "tokenizer.json")).compile()
            with np.load(path / "head.npz") as head:
                self.head: dict[str, NDArray[Any]] = dict(head)
        except (OSError, RuntimeError, ValueError, BadZipFile) as error:
            raise ResourceError(
                f"The model in {path} cannot be read. Run `deerstalker setup --verify`."
            ) from error
        self._blas = ThreadpoolController().select(user_api="blas")

    def pieces(self, text: str) -> list[int]:
        """The ids of a text's word pieces. A "[MASK]" that a player typed is text like any other."""
        encodable = text.encode(errors="replace").decode()  # a lone surrogate is not
        found = self._tokenizer.encode(
            encodable, add_special_tokens=False, encode_special_tokens=True, padding=None, truncation=None
        )
        return list(found.ids)

    def special(self, token: str) -> int:
        index = self._tokenizer.token_to_id(token)
        assert index is not None, token
        return int(index)

    def states(self, inputs: Sequence[list[int]], positions: Sequence[int]) -> list[Vector]:
        """The last hidden state of each input at one position.

        Only inputs of one length run together. Padding would cost time, and would change the rounding,
        so that a result came to depend on the rest of the batch.
        """
        by_length = defaultdict(list)
        for index, ids in enumerate(inputs):
            by_length[len(ids)].append(index)
        states = {}
        for length, indices in by_length.items():
            waiting = iter(indices)
            while batch := list(islice(waiting, BATCH_TOKENS // length)):
                output = self._model.forward_batch([inputs[index] for index in batch])
                for index, hidden in zip(batch, np.asarray(output.last_hidden_state), strict=True):
                    states[index] = hidden[positions[index]].copy()
        return [states[index] for index in range(len(inputs))]

    def one_thread(self) -> Any:
        """A context in which NumPy leaves the other cores to the other workers."""
        return self._blas.limit(limits=1)
