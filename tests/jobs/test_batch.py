import hashlib
import json
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from terrain.jobs import sheet

FIGURE = 'kind = "sierpinski"\ndepth = 2\n'


def presets_of(folder):
    return json.loads(Path(folder, "manifest.json").read_text())["presets"]


def pictures_of(folder):
    return [picture for preset in presets_of(folder) for picture in preset["pictures"]]


def stamps(folder):
    """These change when a file is written again, even with the same bytes."""
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in files}


def test_bytes_do_not_depend_on_jobs_and_each_command_makes_them_again(run, write, contents):
    write("my presets/hills.csv", "0,300,0\n300,900,300\n0,300,-50\n")
    write("my presets/hills.toml", 'from = "hills.csv"\nlayers = ["normal"]\nexport = ["npy"]\n')
    write("my presets/triangle.toml", FIGURE)
    write("my presets/word.toml", 'kind = "palindrome"\n')
    command = ("batch", "classic", "my presets", "--seeds=-1,Oak tree", "--size", "65x40")
    assert run(*command, "--roughness", 0.5, "--jobs", 1, "-o", "one").status == 0
    assert run(*command, "--roughness", 0.5, "--jobs", 3, "-o", "three").status == 0
    assert contents("one") == contents("three")

    pictures = pictures_of("one")
    assert [each["seed"] for each in pictures] == [-1, "Oak tree"] * 2 + [None, -1, "Oak tree"]
    for number, picture in enumerate(pictures):
        assert run(*shlex.split(picture["command"])[1:], "-o", f"again{number}").status == 0
        again = contents(f"again{number}")
        assert again == contents(Path("one", picture["folder"]))
        assert picture["files"] == {
            f"{picture['folder']}/{name}": hashlib.sha256(data).hexdigest()
            for name, data in again.items()
        }


def test_a_second_run_redoes_only_what_changed_or_is_missing(run, write, contents):
    write("in/colours.hex", "000080\n00ff00\nffffff\n")
    write("in/base.toml", "roughness = 0.4\n")
    write("in/child.toml", 'extends = "base.toml"\n')
    write("in/painted.toml", 'palette = "colours.hex"\n')
    write("in/still.toml", "# First words\n")
    command = ("batch", "in", "--seeds", "1-2", "--size", 17, "--jobs", 1, "-o")
    assert "Wrote 8 pictures" in run(*command, "out").out
    before = stamps("out")
    assert "Wrote 0 pictures to out; 8 already up to date" in run(*command, "out").out
    assert stamps("out") == before

    write("in/base.toml", "roughness = 0.7\n")
    write("in/still.toml", "# Other words\n")
    assert "Wrote 4 pictures" in run(*command, "out").out
    write("in/colours.hex", "000080\nff0000\nffffff\n")
    Path("out/still/1/height.png").unlink()
    damaged = Path("out/base/2/map.png")
    damaged.write_bytes(damaged.read_bytes()[::-1])
    Path("out/.terrain-batch/child/1.json").write_text("[1, 2")
    Path("out/manifest.json").unlink()
    assert "Wrote 5 pictures to out; 3 already" in run(*command, "out").out
    run(*command, "fresh")
    assert contents("out") == contents("fresh")


def test_killed_at_any_step_and_run_again_it_ends_as_an_unbroken_run(
    run, run_apart, killed_at_rename, contents
):
    command = ("batch", "classic", "--seeds", "1-2", "--size", 17, "--jobs", 1, "-o")
    run(*command, "whole")
    # Among a picture's files, before its receipt, and between the manifest and the gallery.
    for step, skipped in ((3, 0), (12, 1), (15, 2)):
        assert run_apart(*command, step, env=killed_at_rename(step)).returncode == 9
        assert list(Path(str(step)).rglob("*.terrain-part"))
        assert f"Wrote {2 - skipped} picture" in run(*command, step).out
        assert contents(str(step)) == contents("whole")


def test_a_dead_worker_fails_its_own_job_and_the_next_run_makes_it_up(
    run, run_apart, rigged, write, contents
):
    write("doomed.toml", 'export = ["npy"]\n')
    deadly = rigged("""
        def hook(event, arguments):
            if event == "os.rename" and str(arguments[1]).endswith("height.npy"):
                os._exit(7)
        sys.addaudithook(hook)
    """)
    command = ("batch", "doomed.toml", "classic", "--seeds", "1-2", "--size", 17, "--jobs", 2)
    broken = run_apart(*command, "-o", "out", env=deadly)
    assert broken.returncode == 1
    assert broken.stderr.splitlines() == [
        "2 failed:",
        "  doomed/1: its worker died, with status 7.",
        "  doomed/2: its worker died, with status 7.",
    ]
    assert ["error" in each for each in pictures_of("out")] == [True, True, False, False]
    assert "Wrote 2 pictures to out; 2 already" in run(*command, "-o", "out").out
    run(*command, "-o", "whole")
    assert contents("out") == contents("whole")


def test_bad_presets_fail_alone_and_each_is_named(run, write):
    write("in/good.toml", "")
    write("in/misspelt.toml", "\nroughnes = 0.5\n")
    write("in/torn.toml", "sea = [")
    write("in/lost.toml", 'from = "gone.csv"')
    write("in/blocked.toml", "")
    write("out/blocked", "the user's file, where a folder should go")
    status, _, errors = run("batch", "in", "--size", 17, "-o", "out")
    assert status == 1
    heading, *lines = errors.splitlines()
    assert heading == "4 failed:"
    reasons = dict(line.strip().split(": ", 1) for line in lines)
    assert "line 2" in reasons["in/misspelt.toml"]
    assert "Did you mean roughness?" in reasons["in/misspelt.toml"]
    assert "not valid TOML" in reasons["in/torn.toml"]
    assert "gone.csv" in reasons["in/lost.toml"]
    assert "cannot write" in reasons["blocked/42"]
    assert Path("out/good/42/map.png").is_file()
    assert Path("out/blocked").read_text().startswith("the user's file")


def test_names_and_seeds_stay_inside_the_folder_and_apart_on_any_file_system(run, write, tmp_path):
    names = ["../../up", str(tmp_path / "root"), "Twin", "twin", "twin", "CON", "thumbnails", ".."]
    for number, name in enumerate(names):
        write(f"in/{number}.toml", f"name = {json.dumps(name)}\nroughness = 0.{number}\n")
    seeds = "a,A,../a,nul"
    assert run("batch", "in", "--seeds", seeds, "--size", 9, "-o", "deep/er/out").status == 0
    written = {path for path in tmp_path.rglob("*.*") if path.parent.name != "in"}
    assert all(path.is_relative_to(tmp_path / "deep/er/out") for path in written)
    folders = [each["folder"].lower() for each in pictures_of("deep/er/out")]
    assert len(set(folders)) == len(names) * 4
    assert not {"con", "nul", "thumbnails"} & {part for f in folders for part in f.split("/")}
    assert [preset["name"] for preset in presets_of("deep/er/out")] == names


def test_the_contact_sheets_show_every_map_in_order(run, monkeypatch):
    monkeypatch.setattr(sheet, "MOST_ROWS", 1)
    run("batch", "classic", "--seeds", "1-6", "--size", sheet.CELL, "-o", "out")
    names = json.loads(Path("out/manifest.json").read_text())["contact_sheets"]
    assert names == ["contact-sheet.png", "contact-sheet-2.png"]
    pages = [np.asarray(Image.open(f"out/{name}"), float) for name in names]
    lefts = [sheet.GAP + column * (sheet.CELL + sheet.GAP) for column in range(3)]
    cells = [p[sheet.GAP :, left:][: sheet.CELL, : sheet.CELL] for p in pages for left in lefts]
    maps = [np.asarray(Image.open(f"out/classic/{seed}/map.png"), float) for seed in range(1, 7)]
    errors = np.array([[np.abs(cell - each).mean() for each in maps] for cell in cells])
    assert list(errors.argmin(axis=1)) == list(range(6))
    assert errors.diagonal().max() < 6


def test_a_folder_copied_without_its_hidden_part_is_still_ours(run):
    run("batch", "classic", "--size", 9, "-o", "out")
    shutil.rmtree("out/.terrain-batch")
    assert run("batch", "classic", "--size", 9, "-o", "out").status == 0


@pytest.mark.parametrize("name", ["index.html", "manifest.json", "contact-sheet.png"])
def test_a_users_own_file_is_not_overwritten(refused, write, name):
    write(f"site/{name}", "{}")
    assert name in refused("batch", "classic", "-o", "site")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("clasic", "Did you mean classic?"),
        ("gone.toml", "gone.toml"),
        ("empty", "no .toml file"),
        ("--seeds 9-1", "backwards"),
        ("--seeds 1-", "--seeds"),
        ("--seeds 1-99999999999999999999999", "99,999,999,999,999,999,999,999 seeds"),
        ("classic figure.toml --seeds 1-6000", "12,000 pictures"),
        ("--size 1", "--size"),
        ("classic --strength 0.2", "needs --erode"),
        ("--jobs 0", "--jobs"),
        ("--jobs 2 --scheduler tcp://127.0.0.1:1", "--jobs"),
        ("classic --scheduler=", "--scheduler"),
        ("classic -o figure.toml", "is a file"),
        ("classic -o sheet.png", "folder"),
        ("figure.toml --erode", "--erode"),
        ("figure.toml --seeds 1-3", "--seeds"),
    ],
)
def test_bad_input_is_refused_before_any_work(refused, write, arguments, cause):
    write("empty/notes.txt", "")
    write("figure.toml", FIGURE)
    assert cause in refused("batch", *arguments.split())
