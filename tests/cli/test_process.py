"""The command among others: rival runs, signals, broken streams and awkward names."""

import json
import os
import re
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's signals and names")
GEN = ("gen", "--seed", 1, "--size", 9)
TILES = ("tiles", "--seed", 1, "--size", 9, "--zoom", 0, "--jobs", 1)
BATCH = ("batch", "classic", "--size", 9, "--jobs", 1)


@pytest.fixture
def mid_write(rigged):
    """The command runs some code just before its first file in `out` takes its place."""
    return lambda code: rigged(f"""
        import signal, subprocess
        done = []
        def hook(event, arguments):
            if event == "os.rename" and str(arguments[0]).startswith("out") and not done:
                done.append(True)
                {code}
        if "RIVAL" not in os.environ:
            sys.addaudithook(hook)
    """)


@pytest.mark.parametrize("command", [GEN, TILES, BATCH], ids=lambda command: command[0])
def test_a_second_run_into_one_folder_is_refused(run, run_apart, mid_write, contents, command):
    rival = "subprocess.run([*sys.orig_argv, '--relief', '9'], env=os.environ | {'RIVAL': ''})"
    both = run_apart(*command, "-o", "out", env=mid_write(rival))
    assert both.returncode == 0
    assert both.stderr.startswith("Error: another run is writing to out")
    run(*command, "-o", "alone")
    assert contents("out") == contents("alone")


@on_linux
@pytest.mark.parametrize(
    ("command", "name"), [(GEN, "SIGTERM"), (GEN, "SIGHUP"), (TILES, "SIGTERM")]
)
def test_a_request_to_stop_leaves_no_part_file(run_apart, mid_write, tmp_path, command, name):
    stopped = run_apart(*command, "-o", "out", env=mid_write(f"signal.raise_signal(signal.{name})"))
    assert (stopped.returncode, stopped.stderr) == (128 + signal.Signals[name], "")
    assert not list(tmp_path.rglob(".*terrain-[pl]*"))


def test_ctrl_c_while_the_files_take_their_places_mixes_no_two_maps(run, monkeypatch, contents):
    run(*GEN, "-o", "whole")
    run("gen", "--seed", 2, "--size", 9, "-o", "out")
    renames = []

    def interrupted(partial, target, replace=Path.replace):
        renames.append(target)
        if len(renames) == 4:
            raise KeyboardInterrupt
        return replace(partial, target)

    monkeypatch.setattr(Path, "replace", interrupted)
    assert run(*GEN, "-o", "out").status == 130
    assert contents("out") == contents("whole")


def test_a_run_that_was_killed_blocks_nobody_and_is_tidied_up(run, run_apart, mid_write):
    assert run_apart(*GEN, "-o", "out", env=mid_write("os._exit(9)")).returncode == 9
    assert list(Path("out").glob(".*"))
    assert run(*GEN, "-o", "out").status == 0
    assert not list(Path("out").glob(".*"))


@on_linux
@pytest.mark.parametrize("module", ["typer", "numpy"])
def test_ctrl_c_during_start_up_is_quiet(run_apart, rigged, module):
    env = rigged(f"""
        import signal
        signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
        def hook(event, arguments):
            if event == "import" and arguments[0] == {module!r}:
                signal.raise_signal(signal.SIGINT)
        sys.addaudithook(hook)
    """)
    stopped = run_apart(*GEN, env=env)
    assert (stopped.returncode, stopped.stderr) == (130, "")


@on_linux
@pytest.mark.parametrize("command", [GEN, ("presets", "classic"), ("--help",)])
def test_standard_output_on_a_full_disk_gets_one_line(run_apart, command):
    with Path("/dev/full").open("w") as full:
        done = run_apart(*command, stdout=full)
    assert done.returncode == 2
    assert done.stderr == "Error: cannot write to standard output: No space left on device.\n"


@on_linux
@pytest.mark.parametrize("command", [GEN, TILES], ids=lambda command: command[0])
def test_closed_streams_do_not_stop_the_work(run, run_apart, contents, command):
    assert run_apart(*command, "-o", "out", preexec_fn=lambda: os.closerange(0, 3)).returncode == 0
    run(*command, "-o", "usual")
    assert contents("out") == contents("usual")


WRITERS = [(GEN, ""), (GEN, ".png"), (TILES, ""), (BATCH, ""), (("hanoi",), ".svg")]
WRITERS += [(("palettes", "retro"), ".png"), (("presets", "classic"), ".toml")]


@pytest.mark.parametrize(("command", "ending"), WRITERS)
def test_an_output_that_cannot_be_used_gets_one_line(refused, command, ending):
    assert "-o is empty" in refused(*command, "-o", "")
    for name in ("n" * 256, "山" * 256, f"{'n' * 256}/map"):
        assert name[:9] in refused(*command, "-o", name + ending)


@on_linux
@pytest.mark.parametrize(("command", "ending"), WRITERS)
def test_a_folder_that_cannot_be_entered_gets_one_line(run, monkeypatch, command, ending):
    def guarded(call):  # the superuser, who may run the tests, can enter any real folder
        def attempt(path, *more, **options):
            if str(path).startswith("shut/"):
                raise PermissionError(13, "Permission denied", str(path))
            return call(path, *more, **options)

        return attempt

    Path("shut").mkdir()
    for name in ("stat", "mkdir", "unlink"):
        monkeypatch.setattr(os, name, guarded(getattr(os, name)))
    status, _, message = run(*command, "-o", f"shut/map{ending}")
    assert status == 2
    assert re.fullmatch(r"Error: cannot \w+ shut/map.*: Permission denied.\n", message)


def test_a_long_name_and_seed_still_make_a_folder_each(run, write):
    write("p.toml", f'name = "{"山" * 99}"\n')
    for size in (9, 10):
        assert run("gen", "p.toml", "--seed", "川" * 99, "--size", size).status == 0
    assert len(list(Path("outputs").iterdir())) == 2


@on_linux
def test_a_presets_file_may_have_any_name(run, write):
    names = [os.fsdecode(b"caf\xe9.toml"), "back\\slash.toml"]
    for name in names:
        write(name, "sea = 0.25\n")
        assert run(*GEN, name, "-o", "out").status == 0
        assert "sea = 0.25" in Path("out/recipe.toml").read_text()
    assert run("batch", *names, "--size", 9, "--jobs", 1, "-o", "batch").status == 0
    presets = json.loads(Path("batch/manifest.json").read_text())["presets"]
    assert [each["name"] for each in presets] == ["caf\ufffd", "back\\slash"]


def test_the_help_opens_with_three_examples_that_run_and_the_main_options(run):
    opening = re.sub(r"\x1b\[[0-9;]*m", "", run("gen", "--help").out).partition("--help")[0]
    examples = re.findall(r"^ +terrain (gen .*)", opening, re.MULTILINE)
    assert len(examples) == 3
    listed = re.findall(r"^\S (--[a-z]+)", opening, re.MULTILINE)
    assert listed == ["--seed", "--size", "--landscape", "--shape", "--export", "--output"]
    for example in examples:
        assert run(*shlex.split(example), "--size", 17).status == 0


def test_cycles_are_collected_again_once_a_command_has_loaded():
    script = "import gc; from terrain.cli.app import program; program(); assert gc.isenabled()"
    subprocess.run([sys.executable, "-c", script, "presets"], check=True, capture_output=True)
