"""How long a story waits for its first deduction, and how many durable judgments a second are taken.

python -m benchmarks.game_speed
"""

import http.client
import json
import random
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from benchmarks.running import serving
from benchmarks.tales import tale

STORIES = 200
PLAYERS = 16
SECONDS = 10


class Player:
    """A guest on the standard library's client, which leaves the two cores to the server."""

    def __init__(self, url: str) -> None:
        self._connection = http.client.HTTPConnection(url.removeprefix("http://"))
        self._headers = {"Content-Type": "application/json"}
        self.post("/api/players", {})

    def post(self, path: str, body: dict[str, Any]) -> Any:
        self._connection.request("POST", path, json.dumps(body).encode(), self._headers)
        response = self._connection.getresponse()
        answer = json.load(response)
        if response.status != 200:
            raise RuntimeError(f"{path}: {response.status} {answer}")
        if cookie := response.getheader("set-cookie"):
            self._headers["Cookie"] = cookie.split(";")[0]
        return answer


def first_deductions(url: str) -> list[float]:
    rng, player, waits = random.Random(1), Player(url), []
    for _ in range(STORIES):
        started = time.perf_counter()
        if player.post("/api/cases", {"text": tale(rng)})["next"]:
            waits.append(time.perf_counter() - started)
    return waits


def judgments(url: str, seed: int) -> list[float]:
    """Play old cases until the time is up. Opening them counts against the rate."""
    rng, player, waits = random.Random(seed), Player(url), []
    deadline = time.perf_counter() + SECONDS
    while time.perf_counter() < deadline:
        case = player.post("/api/cases", {})
        question = case["next"]
        while question and (started := time.perf_counter()) < deadline:
            verdict = rng.choice(["entailment", "entailment", "neutral", "contradiction"])
            body = {"hypothesis_id": question["id"], "verdict": verdict}
            question = player.post(f"/api/cases/{case['id']}/judgments", body)["next"]
            waits.append(time.perf_counter() - started)
    return waits


def spread(waits: list[float]) -> str:
    p95 = statistics.quantiles(waits, n=20)[-1]
    return f"median {statistics.median(waits) * 1000:.0f} ms, 95th percentile {p95 * 1000:.0f} ms"


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(Path(folder) / "game.db", DEERSTALKER_RATE_LIMITS="off") as server,
    ):
        waits = first_deductions(server.url)
        print(f"First deduction, {len(waits)} of {STORIES} three-sentence stories: {spread(waits)}")
        with ThreadPoolExecutor(PLAYERS) as threads:
            each = threads.map(judgments, [server.url] * PLAYERS, range(PLAYERS))
            waits = [wait for player in each for wait in player]
        print(f"Judgments, {PLAYERS} players: {len(waits) / SECONDS:.0f} a second, {spread(waits)}")


if __name__ == "__main__":
    main()
