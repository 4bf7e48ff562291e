from tests.game.feedback.conftest import court, served_court

__all__ = ["court", "served_court"]
