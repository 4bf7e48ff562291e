"""Rate limits. Those on an address leave room for a class of sixty behind it, all playing fast."""

from limits import parse
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from game.errors import TooFast

LIMITS = {
    "requests from an address": parse("36000/minute"),
    "guests from an address": parse("600/hour"),
    "stories from an address": parse("600/minute"),
    "passwords from an address": parse("600/10 minutes"),
    "actions by a player": parse("600/minute"),
    "stories by a player": parse("60/minute"),
    "write-ins by a player": parse("30/minute"),
    "reports by a player": parse("20/hour"),
    # Per address as well as per name, so that a stranger cannot easily lock the owner out.
    "passwords for a name from an address": parse("10/10 minutes"),
    "passwords for a name": parse("200/hour"),
}


class Limiter:
    def __init__(self, *, enabled: bool) -> None:
        self._enabled = enabled
        self._windows = FixedWindowRateLimiter(MemoryStorage())

    def count(self, limit: str, *whose: object) -> None:
        if self._enabled and not self._windows.hit(LIMITS[limit], limit, *map(str, whose)):
            raise TooFast(
                f"Gently, Holmes! I can take only so many {limit}: {LIMITS[limit]}. Try again soon."
            )
