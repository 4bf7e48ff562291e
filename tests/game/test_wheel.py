import re
import subprocess
import sys
import zipfile
from pathlib import Path

import httpx

from benchmarks.running import serving
from tests.game.support import STORY

PROJECT = Path(__file__).resolve().parents[2]


def test_the_wheel_alone_runs_the_game_from_another_folder(tmp_path, resources):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, PROJECT]
    subprocess.run(build, check=True, capture_output=True)
    site = tmp_path / "site"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)

    with (
        serving(tmp_path / "game.db", PYTHONPATH=str(site)) as server,
        httpx.Client(base_url=server.url, trust_env=False, timeout=60) as client,
    ):
        client.post("/api/players", json={})
        assert client.post("/api/cases", json={}).json()["story"]["title"]
        case = client.post("/api/cases", json={"text": STORY}).json()
        files = re.findall(r'"(/static/[^"]+)"', client.get(f"/cases/{case['id']}").text)
        assert {client.get(path).status_code for path in [*files, "/static/fonts/literata.woff2"]} == {200}
        # The checkout is importable too, so make sure that the wheel is what answered.
        (site / "frontend" / "static" / "art" / "holmes.svg").unlink()
        assert client.get("/static/art/holmes.svg").status_code == 404
