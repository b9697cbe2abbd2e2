"""What the server will not do, and how it says so."""

import pytest

from terrain.options.kinds import File

ROUTES = ["summary", "scene", "tile", "recipe", "zip"]


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("roughness=nan", "--roughness: 'nan' is not allowed; give a number from 0 to 1"),
        ("shape=iland", "Did you mean island?"),
        ("roughnes=1", "Did you mean roughness?"),
        ("size=99999", "2 to 16385"),
        ("seed=1&seed=2", "'seed' is given twice"),
        ("seed=", "--seed"),
        ("layer=render", "layer: 'render' is not known"),
        ("preset=clasic", "Did you mean classic?"),
        ("strength=0.1", "--strength needs --erode"),
        ("erode=true&tile=1/2/0", "outside the home square"),
        ("tile=1/2", "Z/X/Y"),
        ("biomes=x", "must come from a preset"),
    ],
)
def test_a_bad_parameter_gets_a_400_that_names_it(client, route, query, cause):
    response = client.get(f"/api/{route}?{query}")
    assert response.status_code == 400
    assert response.headers["Content-Type"].startswith("text/plain")
    assert cause in response.text


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("scene?samples=2049", "samples: '2049' is not known"),
        ("zip?size=4098", "4097 across at most"),
        ("zip?size=1025&scale=4", "this map is 4100"),
        ("scene?shape=island&sea=0.01", "too little water"),
    ],
)
def test_work_past_a_limit_is_refused(client, address, cause):
    response = client.get(f"/api/{address}")
    assert (response.status_code, cause in response.text) == (400, True)


@pytest.mark.parametrize(
    ("key", "name", "text"),
    [
        *((key, "grid.csv", "1,2\n3,4\n") for key in ("from", "FROM", "from_")),
        *((key, "paints.hex", "0000ff\n00ff00\n") for key in ("palette", "Palette")),
        *((key, "mine.toml", "seed = 1\n") for key in ("preset", "extends")),
    ],
)
def test_a_file_that_a_request_names_is_never_read(client, tmp_path, monkeypatch, key, name, text):
    path = tmp_path / name
    path.write_text(text)
    opened = []
    monkeypatch.setattr(File, "_read", lambda self, path, *_: opened.append(path))
    statuses = {client.get(f"/api/{r}", params={key: str(path)}).status_code for r in ROUTES}
    assert (statuses, opened) == ({400}, [])


def test_only_the_pages_own_files_are_served(client):
    script = client.get("/main.js")
    assert script.headers["Content-Type"].startswith("text/javascript")
    assert "default-src 'self'" in script.headers["Content-Security-Policy"]
    for path in ("/app.py", "/%2e%2e/app.py", "/..%5capp.py"):
        assert client.get(path).status_code == 404


@pytest.mark.parametrize("path", ["/", "/api/summary"])
def test_another_host_name_is_refused(client, path):
    assert client.get(path, headers={"Host": "localhost:1234"}).status_code == 200
    assert client.get(path, headers={"Host": "localhost.example"}).status_code == 400


@pytest.mark.parametrize("site", ["cross-site", "same-site"])
def test_another_sites_page_may_link_here_but_not_start_work(client, site):
    assert client.get("/", headers={"Sec-Fetch-Site": site}).status_code == 200
    assert client.get("/api/zip", headers={"Sec-Fetch-Site": site}).status_code == 403
