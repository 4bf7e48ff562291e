"""Work that no request waits for: starting Watson, consulting Lestrade, weighing labels, learning."""

import logging
import threading
from collections.abc import Callable
from functools import partial

from game.feedback.upkeep import Upkeep
from game.play import lestrade, mysteries, rewards
from game.play.models import load_lestrade
from game.play.workers import Worker
from game.rounds import replying
from game.rounds.stocking import Stocker
from game.rounds.words import WordFinder
from game.senses.gathering import Gathering
from game.tuning import levels
from game.web.context import Game
from generation.resources import Resources
from nlp_modules.errors import DeerstalkerError

IDLE_SECONDS = 0.5
BREATH_SECONDS = 0.02
"""Between two batches, so that players' writes get their turn."""
SETBACK_SECONDS = 30

log = logging.getLogger(__name__)


class Background:
    def __init__(self, game: Game, resources: Resources) -> None:
        self._game = game
        self._lestrade = Worker(partial(load_lestrade, resources))
        self._stopping = threading.Event()
        self._words = WordFinder(game.database, game.watson.call)
        chores = (
            self._prepare_then_consult,
            self._review,
            partial(self._gather, Gathering(game.database, partial(game.watson.call, method="fillings"))),
            self._find_words,
            Stocker(game.database, game.watson, game.ready).step,
            Upkeep(game.database).step,
            partial(levels.follow_some, game.database),
        )
        self._threads = [threading.Thread(target=self._repeat, args=(one,), daemon=True) for one in chores]

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._game.watson.close()
        self._lestrade.close()
        for thread in self._threads:
            thread.join()

    def _repeat(self, chore: Callable[[], int]) -> None:
        """A chore returns how much it did."""
        pause = 0.0
        while not self._stopping.wait(pause):
            try:
                pause = BREATH_SECONDS if chore() else IDLE_SECONDS
            except Exception as error:
                pause = SETBACK_SECONDS
                if not self._stopping.is_set():
                    trace = not isinstance(error, DeerstalkerError)
                    log.error("Background work failed, and will be tried again: %s", error, exc_info=trace)

    def _prepare_then_consult(self) -> int:
        game = self._game
        if not game.ready.is_set():
            game.watson.start()
            mysteries.stock(game.database, game.watson.call)
            game.ready.set()
        return lestrade.consult(game.database, self._lestrade.call)

    def _gather(self, gathering: Gathering) -> int:
        if self._game.ready.is_set():
            gathering.step()
        return 0  # it always rests, since players need the same worker

    def _find_words(self) -> int:
        idle = self._game.ready.is_set() and self._game.watson.has_idle_worker()
        return self._words.step() if idle else 0

    def _review(self) -> int:
        with self._game.database.write() as tx:
            return rewards.review_stale(tx) + replying.review_stale(tx)
