"""The preview as a server on the loopback address."""

import asyncio
import socket
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from threading import Thread
from urllib.parse import urlencode

import uvicorn

from terrain.errors import TerrainError
from terrain.view.app import create_app
from terrain.view.presets import Presets

LOOPBACK = "127.0.0.1"
LONGEST_ADDRESS = 2 << 20  # bytes, as in Chromium; the edits drawn on the page travel in it


class Preview:
    """Listens from the moment it is made, on the first of `ports` that is free."""

    def __init__(self, preset: str | None = None, ports: Sequence[int] = (0,)) -> None:
        presets = Presets(preset)
        app = create_app(presets, stopping=lambda: self._server.should_exit)
        config = uvicorn.Config(app, log_level="warning", lifespan="off", ws="none", http="h11")
        config.h11_max_incomplete_event_size = LONGEST_ADDRESS
        self._server: uvicorn.Server = uvicorn.Server(config)
        self._socket = _listen(ports)
        self.origin = f"http://{LOOPBACK}:{self._socket.getsockname()[1]}"
        query = f"?{urlencode({'preset': presets.opening})}" if presets.opening else ""
        self.address = f"{self.origin}/{query}"

    def run(self) -> None:
        # Windows' usual loop prints a traceback whenever the page drops a request.
        with self._socket, asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(self._server.serve([self._socket]))

    @contextmanager
    def in_background(self) -> Iterator["Preview"]:
        thread = Thread(target=self.run)
        thread.start()
        try:
            yield self
        finally:
            self._server.should_exit = True
            thread.join()


def _listen(ports: Sequence[int]) -> socket.socket:
    port, *others = ports
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError:
        if others:
            return _listen(others)
        raise TerrainError(
            f"--port {port} is in use or not allowed; give another, or 0 for any free one."
        ) from None
    # Connections inherit this. Without it, a short answer waits 40 ms behind its own headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
