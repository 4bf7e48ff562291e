"""The errors that Deerstalker raises on purpose. Each message is fit to show to a user."""


class DeerstalkerError(Exception):
    """The root of them all."""


class ModuleError(DeerstalkerError):
    """A module is unknown or wrongly declared."""


class RuleError(DeerstalkerError, ValueError):
    """A rule cannot be read."""

    def __init__(self, message: str, field: str = "") -> None:
        super().__init__(message)
        self.field = field


class StoryError(DeerstalkerError):
    """A text cannot serve as a story."""


class EmptyStory(StoryError):
    """The text has no words."""


class StoryTooLong(StoryError):
    """The text is over the limit."""


class WrongLanguage(StoryError):
    """The text is not in the language that Watson was given."""


class NoClause(StoryError):
    """The text has words, but nothing is said of anything."""


class NoAction(DeerstalkerError):
    """What a player wrote cannot be read as something that someone does."""
