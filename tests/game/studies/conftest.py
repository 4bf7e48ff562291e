import pytest

from tests.game.studies.support import Participant


@pytest.fixture
def researcher(new_player):
    return new_player().become("researcher")


@pytest.fixture
def new_study(researcher):
    def new_study(status=201, **plan):
        usual = {"name": "Pilot", "collection": "trial", "quota": 5, "checks": 0, "code": "BAKER221"}
        return researcher.post("/api/research/studies", usual | plan, status)

    return new_study


@pytest.fixture
def invite(app):
    return lambda study, outside_id=None, http=None: Participant(app, study, outside_id, http)
