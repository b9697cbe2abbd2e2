"""`terrain view` as it is typed."""

import os
import re
import signal
import socket
import subprocess
import sys
import threading
import webbrowser

import httpx
import pytest

from terrain.cli import view
from terrain.view.server import Preview


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one child")
def test_it_prints_an_address_that_serves_the_page_until_ctrl_c():
    command = [sys.executable, "-m", "terrain", "view", "Classic", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            address = re.search(r"http://\S+", process.stdout.readline().decode())[0]
            page = httpx.get(address, trust_env=False, timeout=None)
            process.send_signal(signal.SIGINT)
            _, complaints = process.communicate(timeout=120)
        finally:
            process.kill()
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\?preset=classic", address)
    assert "<canvas" in page.text
    assert (process.returncode, complaints) == (0, b"")


def test_a_taken_port_is_refused_if_asked_for_and_passed_over_if_not(run, refused, monkeypatch):
    opened, has_opened = [], threading.Event()
    monkeypatch.setattr(webbrowser, "open", lambda url: (opened.append(url), has_opened.set()))
    monkeypatch.setattr(Preview, "run", lambda preview: preview._socket.close())
    with socket.create_server(("127.0.0.1", 0)) as other:
        taken = other.getsockname()[1]
        assert f"--port {taken} is in use" in refused("view", "--port", taken)
        monkeypatch.setattr(view, "USUAL_PORT", taken)
        status, said, _ = run("view")
    assert has_opened.wait(120)
    assert status == 0
    assert opened[0] in said
    assert f":{taken}/" not in said


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--port", "70000"], "--port: 70000 is not allowed"),
        (["--port", "web"], "a whole number from 0 to 65535"),
        (["clasic"], "Did you mean classic?"),
        (["missing.toml"], "cannot read missing.toml"),
        (["sierpinski"], "not a terrain"),
    ],
)
def test_bad_arguments_are_refused_before_it_listens(refused, arguments, cause):
    assert cause in refused("view", *arguments)


def test_a_missing_extra_is_named(refused, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert 'needs the extra "view"' in refused("view")


def test_help_loads_neither_the_server_nor_numba():
    script = "import sys; from terrain.cli.app import main; main(['--help']); print(*sys.modules)"
    printed = subprocess.check_output([sys.executable, "-c", script], text=True, errors="replace")
    loaded = set(printed.splitlines()[-1].split())
    assert "terrain.cli.view" in loaded
    assert not loaded & {"starlette", "uvicorn", "numba"}
