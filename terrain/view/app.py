"""The preview's routes: the page's files, and what it asks the pipeline for."""

import json
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from terrain.cache import memoized
from terrain.errors import TerrainError
from terrain.options.kinds import Choice, Switch, Whole
from terrain.recipe import Recipe
from terrain.recipe.look import TileAddress
from terrain.region import HOME_TILE, Region
from terrain.view import downloads, patches, uploads, walk
from terrain.view.controls import describe_controls
from terrain.view.presets import Presets
from terrain.view.queries import Query, choose
from terrain.view.queue import Busy, Dropped, RequestQueue
from terrain.view.summary import summarise
from terrain.world import World

PAGE_FOLDER = Path(__file__).parent / "page"
# Not from `mimetypes`: the Windows registry often calls .js plain text, which browsers won't run.
MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",  # or each request would carry the edits twice
    "X-Content-Type-Options": "nosniff",
}
BYTES = "application/octet-stream"
HOSTS = ["127.0.0.1", "localhost"]
MOST_JOBS, MOST_ZIPS = 32, 2

Answer = Callable[[Query], Response]
Endpoint = Callable[[Request], Awaitable[Response]]
Drawing = Callable[[Recipe, World, str, int], patches.Patch]


class Answers:
    def __init__(self, presets: Presets) -> None:
        self.presets = presets

    def controls(self, query: Query) -> Response:
        return JSONResponse(describe_controls(self.presets))

    def revision(self, query: Query) -> Response:
        return JSONResponse(self.presets.revision)

    def summary(self, query: Query) -> Response:
        return JSONResponse(summarise(choose(self.presets, query)))

    def scene(self, query: Query) -> Response:
        return self._patch(query, patches.scene)

    def tile(self, query: Query) -> Response:
        return self._patch(query, patches.map_tile, query.take("tile", TileAddress(), HOME_TILE))

    def walk(self, query: Query) -> Response:
        return JSONResponse(walk.describe_walk(_region(choose(self.presets, query).request.recipe)))

    def chunk(self, query: Query) -> Response:
        number = Whole(-walk.FARTHEST_CHUNK, walk.FARTHEST_CHUNK)
        zoom = query.take("z", Whole(0, 20), 0)
        x, y = (query.take(key, number, 0) for key in "xy")
        recipe = choose(self.presets, query).request.recipe
        return Response(memoized(_chunk, recipe, zoom, x, y), media_type=BYTES)

    def materials(self, query: Query) -> Response:
        recipe = choose(self.presets, query).request.recipe
        return Response(walk.materials(recipe), media_type=BYTES)

    def models(self, query: Query) -> Response:
        return Response(walk.models(choose(self.presets, query).request.recipe), media_type=BYTES)

    def upload(self, query: Query) -> Response:
        """Keeps the file, and answers with the option that starts from it."""
        name = query.remaining["name"]
        key = "preset" if name.lower().endswith(uploads.RECIPES) else "upload"
        option = {key: self.presets.uploads.add(name, query.body)}
        choose(self.presets, Query(option.items()))  # a file that cannot be read changes nothing
        return JSONResponse(option)

    def recipe(self, query: Query) -> Response:
        return _download(downloads.recipe_download(choose(self.presets, query).request))

    def zip(self, query: Query) -> Response:
        request = choose(self.presets, query).request
        downloads.check_download(request.recipe)
        return _download(downloads.folder_download(request, patches.finished_world(request.recipe)))

    def _patch(
        self, query: Query, draw: Drawing, tile: tuple[int, int, int] | None = None
    ) -> Response:
        samples = int(query.take("samples", Choice(*map(str, patches.SAMPLES)), "257"))
        draft = query.take("draft", Switch(), False)
        chosen = choose(self.presets, query)
        recipe = patches.at_tile(chosen.request.recipe, tile) if tile else chosen.request.recipe
        world = patches.draft_world(recipe, samples) if draft else patches.finished_world(recipe)
        facts, body = draw(recipe, world, chosen.layer, samples)
        return Response(body, 200, {"Terrain-Facts": json.dumps(facts)}, BYTES)


def create_app(presets: Presets, stopping: Callable[[], bool] = lambda: False) -> Starlette:
    answers = Answers(presets)
    # Three queues, so that the command never waits for a picture, nor a picture for a zip.
    quick, drawing = RequestQueue(1, MOST_JOBS, stopping), RequestQueue(2, MOST_JOBS, stopping)
    zipping = RequestQueue(1, MOST_ZIPS, stopping)
    routes = [
        Route("/api/controls", _queued(answers.controls, quick)),
        Route("/api/revision", _queued(answers.revision, quick)),
        Route("/api/summary", _queued(answers.summary, quick)),
        Route("/api/scene", _queued(answers.scene, drawing)),
        Route("/api/tile", _queued(answers.tile, drawing)),
        Route("/api/walk", _queued(answers.walk, drawing)),
        Route("/api/chunk", _queued(answers.chunk, drawing)),
        Route("/api/materials", _queued(answers.materials, drawing)),
        Route("/api/models", _queued(answers.models, drawing)),
        Route("/api/upload", _queued(answers.upload, zipping), methods=["POST"]),
        Route("/api/recipe", _queued(answers.recipe, quick)),
        Route("/api/zip", _queued(answers.zip, zipping)),
        Route("/", _page_file(PAGE_FOLDER / "index.html")),
    ]
    routes += [
        Route(f"/{path.name}", _page_file(path))
        for suffix in MEDIA_TYPES
        for path in PAGE_FOLDER.glob(f"*{suffix}")
    ]
    hosts = Middleware(TrustedHostMiddleware, allowed_hosts=HOSTS, www_redirect=False)
    return Starlette(routes=routes, middleware=[hosts])


def _region(recipe: Recipe) -> Region:
    return Region.of(recipe, patches.finished_world(recipe))


def _chunk(recipe: Recipe, zoom: int, x: int, y: int) -> bytes:
    return walk.chunk(_region(recipe), zoom, x, y)


def _page_file(path: Path) -> Endpoint:
    async def endpoint(request: Request) -> Response:
        return Response(path.read_bytes(), 200, HEADERS, MEDIA_TYPES[path.suffix])

    return endpoint


def _queued(answer: Answer, workers: RequestQueue) -> Endpoint:
    async def endpoint(request: Request) -> Response:
        response = await respond(request)
        response.headers.update(HEADERS)
        return response

    async def respond(request: Request) -> Response:
        if request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin"):
            return PlainTextResponse("only the preview's own page may ask for this.", 403)
        try:
            query = Query(request.query_params.multi_items())
            if request.method == "POST":
                query.body = await _upload(request)
            return await workers.run(partial(answer, query), partial(_until_gone, request))
        except TerrainError as error:
            return PlainTextResponse(str(error), 400)
        except MemoryError:
            return PlainTextResponse("there is not enough memory for that.", 507)
        except Busy:
            return PlainTextResponse("the preview has too much to do; try again in a moment.", 503)
        except (Dropped, ClientDisconnect):
            return PlainTextResponse("the preview has stopped.", 503)

    return endpoint


async def _upload(request: Request) -> bytes:
    name, body = request.query_params.get("name", ""), bytearray()
    uploads.check_upload(name, int(request.headers.get("Content-Length", 0)))
    async for piece in request.stream():
        body += piece
        uploads.check_upload(name, len(body))
    return bytes(body)


async def _until_gone(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass


def _download(download: downloads.Download) -> Response:
    facts = json.dumps({"notes": download.notes})
    return Response(download.body, 200, {"Terrain-Facts": facts}, download.media_type)
