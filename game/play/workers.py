"""Models run in processes of their own, so that one player's story never stalls another's click."""

import logging
import multiprocessing
import queue
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from game.errors import Unavailable
from nlp_modules.errors import DeerstalkerError

LOAD_SECONDS = 180
CALL_SECONDS = 30
MOST_WAITING = 24
"""Fewer than the web server's forty threads, so that stories cannot take them all."""

BUSY = "My hands are full just now, Holmes. Try me again in a moment; I have kept your words."
FAILED = "I lost my thread there, Holmes. Try me again, or put it a little differently."

Loader = Callable[[], Callable[..., Any]]
log = logging.getLogger(__name__)


class Worker:
    """One process, which calls `load` once and then answers calls to the function that it returned.

    A process that dies or hangs is replaced on the next call. It ends when its pipe closes, so it
    does not outlive a server that was killed.
    """

    def __init__(self, load: Loader) -> None:
        self._load = load
        self._process: Any = None
        self._pipe: Any = None
        self._closed = False

    def start(self) -> None:
        if self._closed:
            raise Unavailable(BUSY)
        if self._process is not None and self._process.is_alive():
            return
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(self._load, theirs), daemon=True)
        process.start()
        self._process = process
        theirs.close()
        try:
            self._receive(LOAD_SECONDS)
        except DeerstalkerError:
            self.stop()
            raise

    def call(self, *args: Any, **options: Any) -> Any:
        self.start()
        with suppress(OSError):  # it has just died, which `_receive` reports
            self._pipe.send((args, options))
        return self._receive(CALL_SECONDS)

    def stop(self) -> None:
        if self._process is not None:
            self._process.kill()
            self._process.join()

    def close(self) -> None:
        self._closed = True
        self.stop()

    def _receive(self, seconds: float) -> Any:
        try:
            if not self._pipe.poll(seconds):
                raise TimeoutError(f"no answer in {seconds} seconds")
            answer = self._pipe.recv()
        except (EOFError, OSError) as error:
            if not self._closed:
                log.error("A worker process was lost and will be replaced: %r", error)
            self.stop()
            raise Unavailable(FAILED) from error
        if isinstance(answer, DeerstalkerError):
            raise answer
        return answer


class Pool:
    """Workers behind a short queue. A caller's thread waits for its answer."""

    def __init__(self, load: Loader, size: int) -> None:
        self._workers = [Worker(load) for _ in range(size)]
        self._unstarted = list(self._workers)
        self._idle: queue.SimpleQueue[Worker] = queue.SimpleQueue()
        self._room = threading.Semaphore(MOST_WAITING)

    def start(self) -> None:
        """Load every worker. After a failure this may be called again."""
        while self._unstarted:
            self._unstarted[-1].start()
            self._idle.put(self._unstarted.pop())

    def call(self, *args: Any, **options: Any) -> Any:
        if not self._room.acquire(blocking=False):
            raise Unavailable(BUSY)
        try:
            worker = self._idle.get(timeout=CALL_SECONDS)
            try:
                return worker.call(*args, **options)
            finally:
                self._idle.put(worker)
        except queue.Empty:
            raise Unavailable(BUSY) from None
        finally:
            self._room.release()

    def has_idle_worker(self) -> bool:
        return not self._idle.empty()

    def close(self) -> None:
        for worker in self._workers:
            worker.close()


def _serve(load: Loader, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group; the server ends us
    function = _attempt(load)
    with suppress(EOFError, OSError):
        pipe.send(function if isinstance(function, DeerstalkerError) else None)
        while True:
            args, options = pipe.recv()
            pipe.send(_attempt(function, *args, **options))


def _attempt(function: Callable[..., Any], /, *args: Any, **options: Any) -> Any:
    """The function's result, or an error that is fit to show."""
    try:
        return function(*args, **options)
    except DeerstalkerError as error:
        return error
    except Exception:
        log.exception("A worker failed")
        return Unavailable(FAILED)
