"""A collection of one-pair premises, and a participant who drives the API."""

import secrets

from fastapi.testclient import TestClient

from game.dataset import collections
from game.play.stories import add_pair
from game.storage.tables import collection_pairs, pairs, stories

TRUTH = "neutral"


def collect(database, size, name="trial", *, a_story=1, padding="", **columns):
    """Return the ids of the new pairs."""
    with database.write() as tx:
        collection = collections.find(tx, name) or collections.create(tx, name)
        ids = []
        for number in range(size):
            if number % a_story == 0:
                slug = secrets.token_hex(5)
                facts = {"language": "en", "clauses": 1, "verbs": 1, "names": 0, "created_at": tx.now}
                text = f"Cab {slug} left the station.{padding}"
                story_id = tx.insert(stories, slug=slug, digest=slug, family=slug, text=text, **facts)
            ids.append(add_pair(tx, story_id, f"It had {number} bags on it.", "import", **columns))
            tx.insert(collection_pairs, collection_id=collection.id, pair_id=ids[-1])
    return ids


class Participant:
    """All come from one address, as in a lab."""

    def __init__(self, app, study, outside_id=None, http=None):
        self.http = http or TestClient(app)
        self.database = app.state.game.database
        self.api = f"/api/studies/{study['slug']}"
        self.who = {"outside_id": outside_id, "token": secrets.token_hex(16)}
        self.seen = []

    def post(self, action, status=200, **body):
        response = self.http.post(f"{self.api}/{action}", json=self.who | body)
        assert response.status_code == status, response.text
        if status == 200:
            self.state = response.json()
        return response

    def agree(self, **more):
        self.post("consent", consent=True, **more)
        return self

    @property
    def asked(self):
        return self.state["next"]["id"]

    def judge(self, verdict=None):
        """Rightly, unless a verdict, or a function from the right one, is given."""
        with self.database.read() as tx:
            right = tx.get(pairs, self.asked).gold or TRUTH
        self.seen.append(self.asked)
        given = verdict(right) if callable(verdict) else verdict or right
        self.post("judgments", hypothesis_id=self.asked, verdict=given)
        return self

    def skip(self):
        self.post("skips", hypothesis_id=self.asked)
        return self

    def finish(self, verdict=None):
        while self.state["next"]:
            self.judge(verdict)
        return self
