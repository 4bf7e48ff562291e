"""Time the research room's pages and its report on a made-up game of 250,000 pairs and 1,000,000 judgments.

python -m benchmarks.research_pages [DATABASE]

A DATABASE that does not exist is filled and kept. The times are CPU times, in the web process.
"""

import random
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from statistics import median

from fastapi.testclient import TestClient

from benchmarks.tales import tale
from game.dataset.aggregation import Reliability
from game.dataset.votes import VERDICTS
from game.exporting.selection import module_names
from game.players import sessions
from game.research.filters import Scope
from game.research.report import report
from game.settings import Settings
from game.storage.database import Database
from game.storage.tables import collection_pairs, collections, judgments, pairs, players, stories
from game.web.app import create_app
from generation.resources import Resources

STORIES, PAIRS_A_STORY, VOTES_A_PAIR, PLAYERS = 25_000, 10, 4, 2000
TABLES = (
    "",
    "after=0-60",
    "order=disputed",
    "q=butler",
    "q=nowhere",
    "collection=news&label=neutral&min_confidence=0.9",
    "status=open&source=import",
    "min_votes=5",
)


def fill(database: Database) -> None:
    rng, start, modules = random.Random(221), datetime(2026, 1, 1), module_names()
    unknown = Reliability.unknown(len(VERDICTS))
    with database.write() as tx:
        add = tx.connection.execute
        player = {"origin": "", "created_at": start, "tally": unknown.tally, "trust": unknown.trust}
        add(players.insert(), [player | {"pseudonym": f"p{number}"} for number in range(PLAYERS)])
        news = tx.insert(collections, name="news", created_at=start)
        for number in range(STORIES):
            text, made = tale(rng), start + timedelta(minutes=20 * number)
            keys = dict.fromkeys(("slug", "digest", "family"), str(number))
            sizes = dict.fromkeys(("clauses", "verbs", "names"), 3)
            story = tx.insert(stories, text=text, language="en", created_at=made, **keys, **sizes)
            asked, cast = [], []
            for pair_id in range(number * PAIRS_A_STORY + 1, (number + 1) * PAIRS_A_STORY + 1):
                label, said = rng.choice(VERDICTS), rng.choice(text.split(". "))
                step = {"version": 1, "rule": "a rule", "relation": "forward", "reason": said, "text": said}
                asked.append(
                    {"id": pair_id, "story_id": story, "text": said, "source": "watson", "created_at": made}
                    | {"steps": [step | {"module": name} for name in rng.sample(modules, 2)], "priority": 0}
                    | {"status": "disputed" if rng.random() < 0.02 else "settled", "label": label}
                    | {"confidence": 0.97, "distribution": [0.97 if v == label else 0.01 for v in VERDICTS]}
                    | {"rules_version": 1}
                )
                for voter in rng.sample(range(1, PLAYERS + 1), VOTES_A_PAIR):
                    verdict = label if voter > 5 and rng.random() < 0.8 else rng.choice(VERDICTS)
                    cast.append(
                        {"pair_id": pair_id, "player_id": voter, "verdict": verdict, "created_at": made}
                    )
            add(pairs.insert(), asked)
            add(judgments.insert(), cast)
            if number % 5 == 0:
                add(
                    collection_pairs.insert(),
                    [{"collection_id": news, "pair_id": each["id"]} for each in asked],
                )


def seconds(work: Callable[[], object]) -> float:
    before = time.process_time()
    work()
    return time.process_time() - before


def measure(path: Path) -> None:
    settings = Settings(database_url=f"sqlite:///{path}", rate_limits=False)
    if not path.exists():
        with closing(Database(settings.database_url)) as database:
            fill(database)
    app = create_app(settings, Resources(path.parent))
    database, http = app.state.game.database, TestClient(app)
    http.post("/api/players", json={}).raise_for_status()
    with database.write() as tx:
        tx.update(players, sessions.holder(tx, http.cookies["deerstalker"]).id, role="researcher")

    database.clock = partial(datetime, 2027, 1, 1)  # so that no figure is counted again while pages are timed

    def counted() -> None:
        while any("data-reload" in http.get(page).text for page in ("/research", "/research/agreement")):
            time.sleep(3)

    print(f"{seconds(counted):8.1f} s   counting the figures, in the background")
    tables = [f"{room}/research/pairs?{query}" for room in ("", "/api") for query in TABLES]
    print(f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:8.0f} MB  at most, so far")
    for page in tables[: len(TABLES)]:
        http.get(page)
    app.state.game.figures.wait()  # the tables' totals are counted in the background too
    for page in ("/research", "/research/agreement", "/research/pairs/125000", *tables):
        times = [seconds(lambda page=page: http.get(page).raise_for_status()) for _ in range(3)]
        print(f"{1000 * median(times):8.0f} ms  {page}")
    print(f"{seconds(partial(report, database, Scope(), settings.licence)):8.1f} s   the report")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        measure(Path(sys.argv[1] if sys.argv[1:] else f"{folder}/large.db").resolve())
