"""A player who drives the HTTP API, and the few things that many tests arrange."""

import shutil
from contextlib import closing
from dataclasses import replace

from fastapi.testclient import TestClient
from sqlalchemy import func, select

from game.play import mysteries, rewards
from game.players import sessions
from game.players.standing import grade, reliability_of
from game.storage.database import Database
from game.storage.tables import ledger, pairs, players

STORY = "The old butler opened the heavy door. Mary gave a red book to Tom. The gardener sold his small boat."
OTHER_STORY = "A young sailor stole the silver cup. Alice wrote a long letter to the mayor."
PASSWORD = "the speckled band"


def stocked_copy(tmp_path_factory, watson, target):
    """Copy a database that holds the mysteries. Watson studies them once a run."""
    original = tmp_path_factory.getbasetemp() / "stocked.db"
    with closing(Database(f"sqlite:///{original}")) as database:
        mysteries.stock(database, watson.study)
    return shutil.copy(original, target)


class Player:
    def __init__(self, app, address):
        self.database = app.state.game.database
        self.http = TestClient(app, client=(address, 1))
        self.post("/api/players")
        with self.database.read() as tx:
            self.id = sessions.holder(tx, self.http.cookies["deerstalker"]).id

    def post(self, path, body=None, status=200):
        response = self.http.post(path, json=body or {})
        assert response.status_code == status, response.text
        return response.json() if response.content else None

    def get(self, path):
        response = self.http.get(path)
        assert response.status_code == 200, response.text
        return response.json() if path.startswith("/api") else response.text

    def tell(self, text=STORY, **more):
        return self.post("/api/cases", {"text": text, **more})

    def follow(self, case):
        """Open another player's case by its link."""
        return self.post("/api/cases", {"story": case["story"]["link"].removeprefix("/s/")})

    def act(self, case, action, question, status=200, **body):
        return self.post(
            f"/api/cases/{case['id']}/{action}", {"hypothesis_id": question["id"], **body}, status
        )

    def judge(self, case, verdict="entailment", question=None, status=200):
        return self.act(case, "judgments", question or case["next"], status, verdict=verdict)

    def finish(self, case, verdict="entailment"):
        """Answer to the end of a case. Return each question with its reply."""
        played, question = [], case["next"]
        while question:
            reply = self.judge(case, verdict(question) if callable(verdict) else verdict, question)
            played.append((question, reply))
            question = reply["next"]
        return played

    def reach(self, case, pair_id):
        """Skip to a pair, and return it as a question; None if it is never put."""
        question = case["next"]
        while question and question["id"] != pair_id:
            question = self.act(case, "skips", question)["next"]
        return question

    def take_name(self, name):
        self.post("/api/me", {"name": name, "password": PASSWORD})
        return self

    def become(self, role):
        with self.database.write() as tx:
            tx.update(players, self.id, role=role)
        return self

    def sit_checks(self, right, times=6):
        """Give the player a record of right or wrong answers to checks."""
        with self.database.write() as tx:
            checks = tx.all(
                select(pairs).where(pairs.c.source == "starter").order_by(pairs.c.id.desc()).limit(times)
            )
            for check in checks:
                verdict = check.gold if right else wrong(check.gold)
                before = reliability_of(tx.get(players, self.id))
                grade(tx, self.id, before, pair_id=check.id, verdict=verdict, truth=check.gold)
        return self

    @property
    def total(self):
        """The player's points, which must be the sum of their ledger."""
        total = self.get("/api/me")["total"]
        with self.database.read() as tx:
            assert total == (
                tx.scalar(select(func.sum(ledger.c.points)).where(ledger.c.player_id == self.id)) or 0
            )
        return total


def wrong(verdict):
    return "neutral" if verdict == "entailment" else "entailment"


def row(database, table, row_id):
    with database.read() as tx:
        return tx.get(table, row_id)


def rows(database, table, *where):
    with database.read() as tx:
        return tx.all(select(table).where(*where).order_by(*table.primary_key))


def review_all(database):
    """Do what the server does in the background."""
    with database.write() as tx:
        while rewards.review_stale(tx):
            pass


def crowd_votes(new_player, case, verdicts, pair_id=None):
    """Have a proven player at an address of their own give each verdict on one pair of the case."""
    voters = []
    for verdict in verdicts:
        voter = new_player().sit_checks(right=True)
        voter.database.rules = replace(voter.database.rules, longest_case=40)  # so that any pair is reached
        theirs = voter.follow(case)
        voter.judge(theirs, verdict, voter.reach(theirs, pair_id or case["next"]["id"]))
        voters.append(voter)
    return voters
