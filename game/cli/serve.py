"""`deerstalker serve`."""

import logging
import socket
from typing import Annotated

import typer

from nlp_modules.errors import DeerstalkerError


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on; 0.0.0.0 for all.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    workers: Annotated[int, typer.Option(min=1, max=24, help="Processes that study stories.")] = 1,
) -> None:
    """Serve the game, after setting up whatever is missing."""
    import uvicorn

    from game.settings import load_settings
    from game.web.app import create_app
    from generation.resources import Resources, set_up

    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")
    settings = load_settings()
    # A port that is taken should be heard of before a long set-up, not after.
    listener = _bind(host, port)
    resources = Resources.at()
    set_up(resources)
    app = create_app(settings, resources, workers=workers)
    # The access log would be a list of players' addresses.
    server = uvicorn.Server(
        uvicorn.Config(app, access_log=False, log_level="warning", timeout_graceful_shutdown=10)
    )
    listener.listen(server.config.backlog)
    shown = f"[{host}]" if ":" in host else host
    typer.echo(
        f"The game is afoot at http://{shown}:{listener.getsockname()[1]}  (Ctrl-C stops it)", err=True
    )
    server.run([listener])


def _bind(host: str, port: int) -> socket.socket:
    try:
        family, kind, protocol, _, address = socket.getaddrinfo(host, port, proto=socket.IPPROTO_TCP)[0]
        listener = socket.socket(family, kind, protocol)
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind(address)
    except OSError as error:
        raise DeerstalkerError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Choose another --host or --port."
        ) from error
    return listener
