"""A real `deerstalker serve` on a free port, and a real browser, for benchmarks and end-to-end tests."""

import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx
from playwright.sync_api import Browser, sync_playwright

COMMAND = [sys.executable, "-c", "from game.cli import main; main()"]
START_SECONDS = 240


@dataclass(frozen=True)
class Server:
    url: str
    process: subprocess.Popen[bytes]
    environment: dict[str, str]

    def command(self, *arguments: str, stdin: str = "") -> str:
        """Run `deerstalker` on the server's database and return what it prints."""
        done = subprocess.run(
            [*COMMAND, *arguments], env=self.environment, input=stdin.encode(), capture_output=True
        )
        if done.returncode:
            raise RuntimeError(done.stderr.decode())
        return done.stdout.decode()


@contextmanager
def serving(database: Path, **settings: str) -> Iterator[Server]:
    """Serve until the block ends. `settings` are added to the environment."""
    environment = os.environ | {"DEERSTALKER_DATABASE_URL": f"sqlite:///{database}"} | settings
    log = database.with_suffix(".log")
    with log.open("wb") as output:
        process = subprocess.Popen(
            [*COMMAND, "serve", "--port", "0"], env=environment, cwd=database.parent, stderr=output
        )
    try:
        yield Server(_await_health(process, log), process, environment)
    finally:
        process.terminate()
        process.wait()


@contextmanager
def browsing() -> Iterator[Browser]:
    """The system's Chromium if there is one, or else Playwright's own."""
    installed = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=installed)


def _await_health(process: subprocess.Popen[bytes], log: Path) -> str:
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        said = log.read_text(encoding="utf-8")
        if "Background work failed" in said:
            break
        if found := re.search(r"afoot at (\S+)", said):
            with suppress(httpx.TransportError):
                if httpx.get(f"{found[1]}/healthz", trust_env=False).is_success:
                    return found[1]
        time.sleep(0.1)
    raise RuntimeError(f"The server did not start:\n{log.read_text(encoding='utf-8')}")
