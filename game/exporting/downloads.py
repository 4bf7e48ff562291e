"""A download has a process of its own: no player waits for it, and the server keeps none of its memory."""

import threading
from collections.abc import Iterator
from itertools import chain
from multiprocessing import get_context
from multiprocessing.connection import Connection

from game.errors import Unavailable
from game.exporting.card import card_of
from game.exporting.export import snapshot
from game.exporting.formats import Format
from game.exporting.selection import Selection
from game.settings import Settings
from game.storage.database import Database
from nlp_modules.errors import DeerstalkerError

AT_ONCE = 3
_places = threading.BoundedSemaphore(AT_ONCE)


def start(settings: Settings, form: Format, selection: Selection, *, card: bool) -> Iterator[bytes]:
    """Wait for the first bytes, so that a refusal is raised here and not in the middle of an answer."""
    chunks = _relay(settings, form, selection, card)
    return chain([next(chunks, b"")], chunks)


def _relay(settings: Settings, form: Format, selection: Selection, card: bool) -> Iterator[bytes]:
    context = get_context("spawn")
    ours, theirs = context.Pipe(duplex=False)
    maker = context.Process(target=_make, args=(theirs, settings, form, selection, card), daemon=True)
    if not _places.acquire(blocking=False):
        raise Unavailable(f"{AT_ONCE} exports are under way. Try again when one has finished.")
    try:
        with ours:
            with theirs:
                maker.start()
            while (sent := ours.recv()) is not None:
                if isinstance(sent, DeerstalkerError):
                    raise sent
                yield sent
    except (EOFError, OSError) as error:
        # This breaks the connection, so a part of the file is never taken for the whole.
        raise Unavailable("The export failed; the server's log says why.") from error
    finally:
        _places.release()
        if maker.is_alive():
            maker.terminate()
            maker.join()


def _make(pipe: Connection, settings: Settings, form: Format, selection: Selection, card: bool) -> None:
    try:
        with snapshot(Database(settings.database_url), form, selection, settings.licence) as export:
            for chunk in [card_of(export)] if card else export.chunks():
                pipe.send(chunk)
        pipe.send(None)
    except DeerstalkerError as error:
        pipe.send(error)
    except BrokenPipeError:
        pass  # the download was cancelled
