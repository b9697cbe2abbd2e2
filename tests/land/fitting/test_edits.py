"""The flatten, road and town edits, measured on the exported heights."""

import numpy as np
import pytest
from built import ISLAND, LANDS, all_along, distance_to, every_metre, grades, read, vertices

import terrain
from terrain.land.fitting import plan

PLACES = np.stack(np.meshgrid(*[np.arange(1025) * 2.0] * 2), axis=-1)
WORLDS = [(land, seed) for land in LANDS for seed in (1, 2)]


def world(land, seed, **options):
    return terrain.generate(**ISLAND | LANDS[land] | {"seed": seed} | options)


def dry_places(bare, count, seed):
    """On the hills round the summit, and clear of fresh water."""
    heights, water = bare.height, bare.layer("water")
    summit = PLACES.reshape(-1, 2)[heights.argmax()]
    fit = (np.hypot(*(PLACES - summit).T).T < 450) & (heights > 8) & (heights < 0.6 * heights.max())
    places = np.random.default_rng(seed).permutation(PLACES[fit])[:400]
    wet = PLACES[::2, ::2][water[::2, ::2] > 0][::3]
    wet = np.vstack((wet, all_along(bare.features("river"))[::4, :2]))
    return places[distance_to(places, wet) > 60][:count].tolist()


@pytest.fixture
def slope(tmp_path):
    """Options for a plane that rises eastwards from 20 m by 0.3, or for ground of any formula."""

    def make(ground=lambda east, south: 20 + 0.3 * east):
        east, south = np.meshgrid(*[np.linspace(0, 1024, 257)] * 2)
        np.save(tmp_path / "ground.npy", ground(east, south))
        options = {"seed": 1, "extent": 1024, "roughness": 0, "size": 1025}
        return options | {"from_": tmp_path / "ground.npy"}

    return make


@pytest.mark.parametrize(("land", "seed"), WORLDS)
def test_a_pad_is_level_and_a_road_from_it_keeps_its_grade(land, seed):
    bare = world(land, seed)
    pad, town, far = dry_places(bare, 3, seed)
    edits = [
        {"kind": "flatten", "at": pad, "radius": 35},
        {"kind": "town", "at": town, "rank": "hamlet"},
        {"kind": "road", "path": [pad, town]},
        {"kind": "road", "path": [far, pad], "grade": 0.13, "width": 7},
    ]
    made = world(land, seed, edit=edits)
    assert np.ptp(made.height[np.hypot(*(PLACES - pad).T).T <= 35]) < 0.05
    for road, edit in zip(made.features("road"), edits[2:], strict=True):
        rises, _ = grades(made, road)
        assert rises.max(initial=0) <= edit.get("grade", 0.1)
        assert np.allclose(vertices(road)[[0, -1], :2], edit["path"])
    rivers = all_along(made.features("river"))
    assert read(made, rivers.clip(0, 2048), made.height - bare.height).max(initial=0) < 0.01


@pytest.mark.parametrize(
    "edit",
    [
        {"kind": "flatten", "at": [500, 500], "radius": 40},
        {
            "kind": "flatten",
            "polygon": [[470, 470], [540, 480], [500, 500], [510, 540]],
            "height": 190,
        },
        {"kind": "town", "at": [500, 500], "radius": 50},
        {"kind": "road", "path": [[440, 420], [560, 560]]},
    ],
    ids=["circle", "polygon", "town", "road"],
)
def test_no_edit_leaves_a_step(slope, edit):
    """A step stays as high however closely it is sampled, and a slope's rise halves."""
    rises = []
    for size in (513, 1025, 2049):
        options = slope() | {"size": size}
        change = (
            terrain.generate(**options, edit=[edit]).height - terrain.generate(**options).height
        )
        rises.append(max(np.abs(np.diff(change, axis=axis)).max() for axis in (0, 1)))
        assert not change[0].any()
        assert np.abs(change).max() > 0.5
    assert rises[2] < 0.62 * rises[1] < 0.45 * rises[0]


def test_a_pad_takes_its_height_or_the_grounds_and_leaves_its_neighbour_level(slope):
    edits = [
        {"kind": "flatten", "at": [300, 500], "radius": 40},
        {"kind": "flatten", "at": [400, 500], "radius": 40, "height": 150, "name": "Upper"},
    ]
    made = terrain.generate(**slope(), edit=edits)
    assert made.height[500, 260:341] == pytest.approx(20 + 0.3 * 300, abs=0.05)
    assert made.height[500, 360:441] == pytest.approx(150, abs=1e-3)
    assert [each["properties"].get("name") for each in made.features("pad")] == [None, "Upper"]


def test_a_road_climbs_a_slope_in_hairpins_at_nearly_its_grade(slope):
    made = terrain.generate(**slope(), edit=[{"kind": "road", "path": [[300, 500], [700, 500]]}])
    (road,) = made.features("road")
    rises, line = grades(made, road)
    least = 0.3 * 400 / 0.1
    assert least < len(line) < 1.6 * least
    assert rises.max() <= 0.1
    assert np.count_nonzero(np.diff(np.sign(np.diff(line[::10, 1])))) >= 2
    assert np.abs(line[:, 2] - (20 + 0.3 * line[:, 0])).max() < 8


def test_a_road_passes_each_place_and_meets_another_at_its_height(slope):
    path = [[200, 200], [500, 300], [300, 600], [800, 800]]
    edits = [{"kind": "road", "path": path}, {"kind": "road", "path": [[150, 450], [850, 450]]}]
    made = terrain.generate(
        **slope(lambda east, south: 30 + 0.04 * east + 0.03 * south), edit=edits
    )
    first, second = made.features("road")
    assert distance_to(np.array(path, float), every_metre(vertices(first))).max() < 1.5
    assert distance_to(all_along([first]), all_along([second])).min() < 1
    assert all(grades(made, road)[0].max() <= 0.1 for road in (first, second))


def test_a_river_is_bridged_briefly_and_runs_on_through_a_pad(slope):
    options = slope(lambda east, south: 5 + 0.02 * south + 0.08 * np.abs(east - 512))
    options |= {"rivers": True, "lattice": 257, "streams": 0}
    edits = [
        {"kind": "road", "path": [[400, 200], [620, 330]]},
        {"kind": "flatten", "at": [512, 700], "radius": 60, "height": 30},
    ]
    bare, made = terrain.generate(**options), terrain.generate(**options, edit=edits)
    river = every_metre(
        vertices(max(made.features("river"), key=lambda f: f["properties"]["area"]))
    )
    river = river[(river[:, 1] > 1) & (river[:, 1] < 1000)]
    assert np.array_equal(read(made, river), read(bare, river))
    on_pad = np.mgrid[472:553:8, 660:741:8].reshape(2, -1).T
    on_pad = on_pad[distance_to(on_pad, all_along(made.features("river"))) > 14]
    assert len(on_pad) > 10
    assert read(made, on_pad) == pytest.approx(30, abs=0.05)
    deck = min(map(vertices, made.features("bridge")), key=lambda at: distance_to(at, river).min())
    assert deck[:, 0].min() < 512 < deck[:, 0].max()
    assert len(every_metre(deck)) < 45
    assert deck[:, 2].min() > river[distance_to(river, deck).argmin(), 2] + 1


def test_the_slope_round_a_pad_leaves_a_river_in_no_trench(slope):
    options = slope(lambda east, south: 5 + 0.02 * south + 0.08 * np.abs(east - 512))
    options |= {"rivers": True, "lattice": 257, "streams": 0}
    bare = terrain.generate(**options)
    pad = {"kind": "flatten", "at": [512, 700], "radius": 40, "height": 40}
    fill = terrain.generate(**options, edit=[pad]).height - bare.height
    assert fill[700, 572] > 5  # 20 m beyond the pad, away from the river
    assert np.abs(fill[760:770, 500:525]).max() < 0.3 * fill[700, 572]


def test_a_town_stands_where_it_is_put_with_its_name(slope):
    edit = {"kind": "town", "at": [500, 400], "name": "Åby <&>", "rank": "town"}
    made = terrain.generate(**slope(lambda east, south: 20 + 0.05 * east), edit=[edit])
    (town,) = made.features("town")
    assert vertices(town)[0] == pytest.approx((500, 400, 45), abs=0.3)
    assert {each["properties"]["town"] for each in made.features("plot")} == {"Åby <&>"}
    assert len(made.features("plot")) > 80


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (
            'kind = "road"\npath = [[700, 500], [1000, 500]]\ngrade = 0.005',
            "keeps a grade of 0.005",
        ),
        ('kind = "road"\npath = [[1000, 500], [10, 500]]\ngrade = 0.5', "would need a bridge"),
        ('kind = "town"\nat = [100, 100]', "lies in the water"),
    ],
    ids=["grade", "bridge", "town"],
)
def test_what_cannot_be_built_names_its_edit_and_line(slope, write, run, edit, words):
    slope(lambda east, south: 0.3 * (east - 680))
    write(
        "level.toml", f'from = "ground.npy"\nextent = 1024\nsize = 65\nseed = 1\n[[edit]]\n{edit}\n'
    )
    result = run("gen", "level.toml", "-o", "out")
    assert result.status != 0
    assert words in result.err
    assert "level.toml, line 5, edit 1" in result.err


def test_an_edit_far_larger_than_the_world_is_refused_at_once():
    with pytest.raises(terrain.TerrainError, match=r"edit 1 \(road\).*at most 4 times --extent"):
        terrain.generate(extent=1000, edit=[{"kind": "road", "path": [[0, 0], [1e9, 0]]}])


def test_a_tile_plans_no_far_edit_and_moving_one_plans_no_other(monkeypatch):
    planned, plan_road = [], plan.plan_road

    def counted(site, edit, works):
        planned.append(edit.path[0])
        return plan_road(site, edit, works)

    monkeypatch.setattr(plan, "plan_road", counted)
    options = {"seed": 4, "sea": 0, "relief": 100, "size": 33}
    near, far = ({"kind": "road", "path": [[at, at], [at + 300, at]]} for at in (2000, 20000))
    assert terrain.generate(**options, edit=[far, near], tile=(2, 0, 0)).height.any()
    assert planned == [(2000, 2000)]
    assert terrain.generate(**options, edit=[far | {"width": 4}, near]).height.any()
    assert planned == [(2000, 2000), (20000, 20000)]
