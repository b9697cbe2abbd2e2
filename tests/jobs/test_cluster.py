"""A real Dask scheduler and real workers, all on the loopback address."""

import json
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from terrain.jobs import cluster

pytest.importorskip("distributed")
LOOPBACK = "127.0.0.1"
QUIET = ("--host", LOOPBACK, "--no-dashboard", "--dashboard-address", f"{LOOPBACK}:0")
PATIENCE = 240


def eventually(look):
    deadline = time.monotonic() + PATIENCE
    while not (found := look()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


@pytest.fixture
def dask(tmp_path_factory):
    """A scheduler, and a way to add workers. Each process has a folder of its own."""
    processes = []

    def start(*arguments, env=None):
        folder = tmp_path_factory.mktemp("dask")
        with (folder / "log").open("w") as log:
            command = [sys.executable, "-m", "dask", *map(str, arguments), *QUIET]
            processes.append(subprocess.Popen(command, cwd=folder, env=env, stderr=log))
        return SimpleNamespace(kill=processes[-1].kill, folder=folder)

    file = tmp_path_factory.mktemp("dask") / "scheduler.json"
    scheduler = start("scheduler", "--port", 0, "--scheduler-file", file)
    try:
        eventually(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        yield SimpleNamespace(
            address=address,
            scheduler=scheduler,
            add_worker=lambda env=None: start(
                "worker", address, "--nthreads", 1, "--no-nanny", env=env
            ),
        )
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture
def stalling(rigged, tmp_path, tmp_path_factory):
    """For workers that cannot open the test's files. The first to begin a third job hangs in it."""
    claim = tmp_path_factory.mktemp("stall") / "claim"
    return rigged(f"""
        import time
        jobs = []
        def hook(event, arguments):
            if event == "open" and str(arguments[0]).startswith({str(tmp_path)!r} + os.sep):
                raise PermissionError("this worker shares no disk")
            if event == "tempfile.mkdtemp" and "terrain-" in os.path.basename(arguments[0]):
                jobs.append(arguments)
                if len(jobs) == 3:
                    try:
                        os.mkdir({str(claim)!r})
                    except FileExistsError:
                        return
                    os.mkdir("stalled")
                    time.sleep({PATIENCE})
        sys.addaudithook(hook)
    """)


def once_stalled(workers):
    return eventually(lambda: [each for each in workers if (each.folder / "stalled").exists()])[0]


def test_a_cluster_that_loses_a_worker_gives_the_bytes_of_a_local_run(
    dask, stalling, run, write, contents
):
    write("hills.csv", "0,300,0\n300,900,300\n0,300,-50\n")
    write("colours.hex", "000080\n00ff00\nffffff\n")
    write("hills.toml", 'from = "hills.csv"\npalette = "colours.hex"\nexport = ["npy"]\n')
    write("triangle.toml", 'kind = "sierpinski"\ndepth = 2\n')
    batch = ("batch", "hills.toml", "classic", "triangle.toml", "--seeds", "1-6", "--size", 65)
    tiles = ("tiles", "hills.toml", "--seed", 1, "--zoom", "0-2", "--size", 33)
    tiles += ("--erode", "--lattice", 129)

    workers = [dask.add_worker(stalling) for _ in range(2)]
    eventually(lambda: all("Registered to" in (w.folder / "log").read_text() for w in workers))
    with ThreadPoolExecutor(1) as helper:
        killing = helper.submit(lambda: once_stalled(workers).kill())
        outcome = run(*batch, "--scheduler", dask.address, "-o", "far/batch")
        killing.result()
    assert (outcome.status, outcome.err) == (0, "")
    assert run(*tiles, "--scheduler", dask.address, "-o", "far/tiles").status == 0
    write("plain.toml", "")
    endless = ("--landscape", "hills", "--size", 17)
    landscapes = {
        "hills": ("batch", "plain.toml", *endless),
        "plane": ("tiles", "--seed", 1, *endless, "--zoom", 2, "--x", "-1-0", "--y", 900),
    }
    for name, command in landscapes.items():
        assert run(*command, "--scheduler", dask.address, "-o", f"far/{name}").status == 0
        run(*command, "--jobs", 1, "-o", f"near/{name}")

    run(*batch, "-o", "near/batch")
    run(*tiles, "-o", "near/tiles")
    assert contents("far") == contents("near")


def test_a_run_stops_with_a_reason_when_it_has_no_worker_or_loses_its_scheduler(
    dask, stalling, run, refused, monkeypatch
):
    command = ("batch", "classic", "--seeds", "1-6", "--size", 17, "-o", "out")
    with monkeypatch.context() as patch:
        patch.setattr(cluster, "__version__", "99.0")
        assert "fractal-terrain 99.0" in refused(*command, "--scheduler", dask.address)
    with monkeypatch.context() as patch:
        patch.setattr(cluster, "NO_WORKER_SECONDS", 0)
        status, _, errors = run(*command, "--scheduler", dask.address)
    assert status == 1
    assert "no worker" in errors

    worker = dask.add_worker(stalling)
    with ThreadPoolExecutor(1) as helper:
        killing = helper.submit(lambda: once_stalled([worker]) and dask.scheduler.kill())
        status, _, errors = run(*command, "--scheduler", dask.address)
        killing.result()
    assert (status, errors) == (1, "Stopped: the scheduler has gone. Run it again to carry on.\n")
    assert run(*command).status == 0


def test_an_address_where_nothing_listens_is_refused(refused, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as held:
        held.bind((LOOPBACK, 0))
        address = f"tcp://{LOOPBACK}:{held.getsockname()[1]}"
        assert address in refused("batch", "classic", "--scheduler", address)
    assert "--scheduler" in refused("batch", "classic", "--scheduler", "nonsense://")
