"""The command as a process: the signals that stop it, and standard streams that may not work."""

import io
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

_STOPS = [
    each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
]


@contextmanager
def stopping_tidily() -> Iterator[list[int]]:
    """Every request to stop acts as Ctrl-C does, so files are tidied. Yields those that came."""
    received: list[int] = []

    def stop(number: int, frame: object) -> None:
        is_repeat = number != signal.SIGINT and number in received  # `timeout` sends two
        received.append(number)
        if not is_repeat:
            raise KeyboardInterrupt

    before = {
        number: signal.signal(number, stop)
        for number in (_STOPS if threading.current_thread() is threading.main_thread() else ())
        if signal.getsignal(number) in (signal.SIG_DFL, signal.default_int_handler)  # not nohup's
    }
    try:
        yield received
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def prepare_streams() -> None:
    """A closed stream is opened on nothing, or the next file to be opened would take its number."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            stream = open(os.devnull, mode, errors="backslashreplace")  # noqa: PTH123, SIM115
            os.set_inheritable(stream.fileno(), True)
            setattr(sys, name, stream)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Windows pipes lack most of Unicode


def delivered(stream: TextIO, text: str = "") -> bool:
    """Writes and flushes. If that fails the text is dropped, or Python would try again at exit."""
    try:
        print(text, end="", file=stream, flush=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        return False
    return True
