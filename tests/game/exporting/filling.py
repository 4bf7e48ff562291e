"""A game filled row by row, and `deerstalker export` run on it."""

import json
from datetime import datetime
from itertools import count

from typer.testing import CliRunner

from game.cli import app
from game.dataset import collections
from game.exporting.formats import SPECS, Holds
from game.storage.tables import collection_pairs, collection_stories, judgments, pairs, players, stories

E, N, C = LABELS = ("entailment", "neutral", "contradiction")
MADE = datetime(2027, 3, 4, 12, 30)

PAIR_FORMATS = [form for form, spec in SPECS.items() if spec.holds is not Holds.REPLIES]


def step(module, version="1"):
    return {
        "module": module,
        "version": version,
        "rule": "r",
        "relation": "forward",
        "reason": "",
        "text": "",
    }


class Filled:
    def __init__(self, database, folder):
        self.database, self.folder = database, folder
        self._numbers = count()
        with database.write() as tx:
            self.voters = [
                tx.insert(
                    players,
                    pseudonym=f"p{9 - number}",
                    name=f"Sigerson{number}",
                    origin=f"origin{number}",
                    created_at=MADE,
                    tally=[[0.0] * 4] * 4,
                    trust=0.9,
                )
                for number in range(6)
            ]

    def story(self, text=None, **columns):
        key = f"s{next(self._numbers)}"
        row = {"slug": key, "digest": key, "family": key, "text": text or f"Tom told story {key}."}
        row |= {"language": "en", "clauses": 1, "verbs": 1, "names": 1, "created_at": MADE}
        with self.database.write() as tx:
            return tx.insert(stories, **row | columns)

    def pair(self, label=E, text=None, *, story=None, votes=None, **columns):
        """Settled by three votes, unless told otherwise."""
        row = {"story_id": story or self.story(), "text": text or f"Tom said {next(self._numbers)}."}
        row |= {"source": "watson", "steps": [step("synonyms")], "rules_version": 1, "created_at": MADE}
        row |= {"label": label, "status": "settled", "confidence": 0.99, "priority": 0}
        with self.database.write() as tx:
            pair_id = tx.insert(pairs, **row | columns)
            for voter, verdict in zip(self.voters, [label] * 3 if votes is None else votes, strict=False):
                tx.insert(judgments, pair_id=pair_id, player_id=voter, verdict=verdict, created_at=MADE)
        return pair_id

    def many(self, story_count, labels=LABELS, text=lambda label: None):
        for _ in range(story_count):
            story = self.story()
            for label in labels:
                self.pair(label, text(label), story=story)

    def collect(self, name, pair_id, **columns):
        with self.database.write() as tx:
            collection = (collections.find(tx, name) or collections.create(tx, name, **columns)).id
            story_id = tx.get(pairs, pair_id).story_id
            tx.insert(collection_pairs, collection_id=collection, pair_id=pair_id, source_id="their-pair")
            tx.insert(
                collection_stories, collection_id=collection, story_id=story_id, source_id="their-story"
            )
        return pair_id

    def run(self, *arguments):
        return self.command("export", *arguments)

    def command(self, *arguments):
        environment = {"DEERSTALKER_DATABASE_URL": str(self.database.engine.url)}
        return CliRunner().invoke(app, list(map(str, arguments)), env=environment, catch_exceptions=False)

    def lines(self, *arguments):
        done = self.run(*arguments)
        assert done.exit_code == 0, done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()]

    def ids(self, *arguments):
        return [pair["id"] for pair in self.lines(*arguments)]

    def file(self, name, *arguments):
        """What was said meanwhile is kept in `said`."""
        done = self.run("-o", self.folder / name, *arguments)
        assert done.exit_code == 0, done.stderr
        self.said = done.stderr
        return self.folder / name

    def card(self, *arguments):
        self.run("--card", self.folder / "card.md", *arguments)
        return (self.folder / "card.md").read_text(encoding="utf-8")
