"""Time and memory of `deerstalker import`, and how long another process's writes wait meanwhile.

    python -m benchmarks.import_speed [JUDGMENTS ...]

Each pair has five judgments, from 500 workers who are right four times in five.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import quantiles

from benchmarks.running import COMMAND
from game.dataset.votes import VERDICTS
from game.players import sessions
from game.storage.database import Database

VOTES_A_PAIR = 5
WORKERS = 500


def write_files(folder: Path, judgments: int) -> None:
    rng = random.Random(221)
    with (
        (folder / "pairs.jsonl").open("w", encoding="utf-8") as pairs,
        (folder / "judgments.jsonl").open("w", encoding="utf-8") as votes,
    ):
        for item in range(judgments // VOTES_A_PAIR):
            premise = f"The cook baked {item // 4} pies before the guests came home from the market."
            print(
                json.dumps({"id": item, "premise": premise, "hypothesis": f"Pie {item} was hot."}), file=pairs
            )
            for worker in rng.sample(range(WORKERS), VOTES_A_PAIR):
                label = VERDICTS[item % 3 if rng.random() < 0.7 else rng.randrange(3)]
                print(json.dumps({"item": item, "worker": f"w{worker}", "label": label}), file=votes)


def measure(folder: Path, kind: str) -> str:
    url = f"sqlite:///{folder / 'game.db'}"
    with closing(Database(url)) as database:
        command = [*COMMAND, "import", kind, str(folder / f"{kind}.jsonl")]
        began, waits = time.monotonic(), []
        process = subprocess.Popen(command, env=os.environ | {"DEERSTALKER_DATABASE_URL": url})
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            asked = time.monotonic()
            with database.write() as tx:
                sessions.new_player(tx, None)
            waits.append(1000 * (time.monotonic() - asked))
            time.sleep(0.05)
    _, status, used = ended
    if status:
        sys.exit(f"The import of {kind} failed.")
    return (
        f"{used.ru_utime + used.ru_stime:.1f} CPU s, {time.monotonic() - began:.0f} s, "
        f"{used.ru_maxrss / 1024:.0f} MB; another's write: p95 {quantiles(waits, n=20)[-1]:.0f} ms, "
        f"longest {max(waits):.0f} ms"
    )


def main() -> None:
    for judgments in map(int, sys.argv[1:] or ("100000", "1000000")):
        with tempfile.TemporaryDirectory() as folder:
            write_files(Path(folder), judgments)
            for kind, rows in (("pairs", judgments // VOTES_A_PAIR), ("judgments", judgments)):
                print(f"{rows:,} {kind}: {measure(Path(folder), kind)}", flush=True)


if __name__ == "__main__":
    main()
