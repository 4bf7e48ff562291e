"""The game's refusals. Each carries the HTTP status that reports it."""

from nlp_modules.errors import DeerstalkerError


class Refusal(DeerstalkerError):
    """What was sent cannot be used."""

    status = 422


class NotSignedIn(Refusal):
    status = 401


class Forbidden(Refusal):
    status = 403


class NotFound(Refusal):
    status = 404


class Conflict(Refusal):
    """The request is sound, but the game has moved on."""

    status = 409


class TooLarge(Refusal):
    status = 413


class TooFast(Refusal):
    status = 429


class Unavailable(Refusal):
    """The same request may succeed later."""

    status = 503
