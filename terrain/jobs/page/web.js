"use strict";
const byId = (id) => document.getElementById(id);
const canvas = byId("map");
const { blocks, pixels, extent, heights, edition } = JSON.parse(canvas.dataset.facts);
const MOST_IMAGES = 600;
const MOST_ENLARGED = 8; // screen pixels to one of the deepest tiles'
const KEY_STEP = 80;
const SCALE_BAR = 110; // pixels, at most

// Places are in sides of the home square, from its north-west corner. `size` is that side in pixels.
const view = { x: 0.5, y: 0.5, size: pixels };
const edges = (name, more) => blocks.map((block) => (block[name] + more) / 2 ** block.zoom);
const [west, north] = ["west", "north"].map((name) => Math.min(...edges(name, 0)));
const [east, south] = ["east", "south"].map((name) => Math.max(...edges(name, 1)));
const deepest = Math.max(0, ...blocks.map((block) => block.zoom));
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const fitted = () => Math.min(canvas.clientWidth / (east - west), canvas.clientHeight / (south - north));
const images = new Map(); // the one used longest ago comes first
let frame = 0;
let pointed = null;

// A tile's picture if it has arrived. Otherwise it is asked for, and all is drawn again when it comes.
function tile(layer, zoom, x, y) {
  const path = `${layer}/${zoom}/${x}/${y}.png?${edition}`;
  const image = images.get(path) ?? Object.assign(new Image(), { onload: redraw, src: path });
  images.delete(path);
  images.set(path, image);
  return image.complete && image.naturalWidth ? image : null;
}

function placeAt(left, top) {
  return {
    x: view.x + (left - canvas.clientWidth / 2) / view.size,
    y: view.y + (top - canvas.clientHeight / 2) / view.size,
  };
}

function redraw() {
  frame ||= requestAnimationFrame(draw);
}

// Coarse tiles go under fine ones, so there is ground to see while those load, and where they end.
function draw() {
  frame = 0;
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  const context = canvas.getContext("2d");
  const [from, to] = [placeAt(0, 0), placeAt(canvas.clientWidth, canvas.clientHeight)];
  const wanted = Math.max(blocks[0].zoom, Math.ceil(Math.log2(view.size / pixels)));
  let drawn = 0;
  for (const block of blocks) {
    const count = 2 ** block.zoom;
    const [x0, x1] = [Math.max(block.west, Math.floor(from.x * count)), Math.min(block.east, Math.floor(to.x * count))];
    const [y0, y1] = [Math.max(block.north, Math.floor(from.y * count)), Math.min(block.south, Math.floor(to.y * count))];
    // Whole pixels, or hairlines would show between tiles.
    const onScreen = (number, start) => Math.round((number / count - start) * view.size * devicePixelRatio);
    if (block.zoom > wanted) {
      if (blocks.some((other) => other.zoom < block.zoom && covers(other, block))) continue;
      const [left, top] = [onScreen(block.west, from.x), onScreen(block.north, from.y)];
      context.strokeStyle = "#72abff"; // a patch that is too fine to load from here
      context.strokeRect(left - 2, top - 2, onScreen(block.east + 1, from.x) - left + 4, onScreen(block.south + 1, from.y) - top + 4);
      continue;
    }
    for (let x = x0; x <= x1; x++) {
      for (let y = y0; y <= y1; y++, drawn++) {
        const image = tile(byId("layer").value, block.zoom, x, y);
        const [left, top] = [onScreen(x, from.x), onScreen(y, from.y)];
        const box = [left, top, onScreen(x + 1, from.x) - left, onScreen(y + 1, from.y) - top];
        if (!image) continue;
        context.clearRect(...box); // some layers are partly transparent
        context.drawImage(image, ...box);
      }
    }
  }
  for (const path of images.keys()) if (images.size > drawn + MOST_IMAGES) images.delete(path);
  showScale();
  if (pointed) showPlace(placeAt(...pointed), wanted);
}

function covers(coarse, fine) {
  const up = (number) => Math.floor(number / 2 ** (fine.zoom - coarse.zoom));
  return coarse.west <= up(fine.west) && up(fine.east) <= coarse.east
    && coarse.north <= up(fine.north) && up(fine.south) <= coarse.south;
}

function showScale() {
  const most = (SCALE_BAR * extent) / view.size;
  const power = 10 ** Math.floor(Math.log10(most));
  const metres = [5, 2, 1].map((times) => times * power).find((each) => each <= most) ?? power;
  byId("scale").style.width = `${(metres / extent) * view.size}px`;
  byId("scale").textContent = metres >= 1000 ? `${metres / 1000} km` : `${+metres.toPrecision(1)} m`;
}

function showPlace({ x, y }, wanted) {
  const at = (zoom) => [x, y].map((each) => Math.floor(each * 2 ** zoom));
  const block = blocks.findLast((each) => {
    const [column, row] = at(each.zoom);
    return each.zoom <= wanted && covers(each, { zoom: each.zoom, west: column, east: column, north: row, south: row });
  });
  if (!block) return void (byId("place").textContent = "No tile here");
  const words = [`Tile ${block.zoom}/${at(block.zoom).join("/")}`];
  words.push(`${Math.round(x * extent)} m east, ${Math.round(y * extent)} m south`);
  // A page that is opened from the disk may show a picture, but not read it.
  const coded = location.protocol !== "file:" && tile(heights, block.zoom, ...at(block.zoom));
  if (coded) {
    const probe = new OffscreenCanvas(1, 1).getContext("2d");
    probe.drawImage(coded, ...[x, y].map((each) => -Math.floor(((each * 2 ** block.zoom) % 1) * pixels)));
    const [red, green, blue] = probe.getImageData(0, 0, 1, 1).data;
    words.push(`height ${((65536 * red + 256 * green + blue) / 10 - 10000).toFixed(1)} m`);
  }
  byId("place").textContent = words.join(" · ");
}

// The least size keeps a set whose first zoom is deep from asking for all its tiles at once.
function move(across, down, times = 1, [left, top] = [canvas.clientWidth / 2, canvas.clientHeight / 2]) {
  const held = placeAt(left, top);
  const least = Math.max(fitted() / 2, (pixels * 2 ** blocks[0].zoom) / 4);
  view.size = clamp(view.size * times, least, Math.max(fitted(), pixels * 2 ** deepest * MOST_ENLARGED));
  const now = placeAt(left + across, top + down);
  view.x = clamp(view.x + held.x - now.x, west, east);
  view.y = clamp(view.y + held.y - now.y, north, south);
  redraw();
}

// It frames the first zoom's first range, since far-apart ranges would leave only space in view.
function fit() {
  const { zoom, ...first } = blocks[0];
  const [columns, rows] = [first.east + 1 - first.west, first.south + 1 - first.north];
  view.x = (first.west + columns / 2) / 2 ** zoom;
  view.y = (first.north + rows / 2) / 2 ** zoom;
  view.size = Math.min(canvas.clientWidth / columns, canvas.clientHeight / rows) * 2 ** zoom;
  move(0, 0);
}

function listen() {
  const fingers = new Map();
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, (pointed = [event.offsetX, event.offsetY]));
    redraw();
  });
  canvas.addEventListener("pointermove", (event) => {
    const before = fingers.get(event.pointerId);
    pointed = [event.offsetX, event.offsetY];
    if (!before) return redraw();
    fingers.set(event.pointerId, pointed);
    const other = [...fingers.values()].find((each) => each !== pointed);
    const apart = ([x, y]) => Math.hypot(x - other[0], y - other[1]) || 1;
    if (other) move(0, 0, apart(pointed) / apart(before), other);
    else move(pointed[0] - before[0], pointed[1] - before[1]);
  });
  canvas.addEventListener("lostpointercapture", (event) => fingers.delete(event.pointerId));
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    const turn = clamp(event.deltaY * (event.deltaMode ? 30 : 1), -200, 200);
    move(0, 0, 2 ** (-turn / 200), [event.offsetX, event.offsetY]);
  }, { passive: false });
  canvas.addEventListener("keydown", (event) => {
    const step = {
      ArrowLeft: [KEY_STEP, 0], ArrowRight: [-KEY_STEP, 0], ArrowUp: [0, KEY_STEP], ArrowDown: [0, -KEY_STEP],
      "+": [0, 0, 2], "=": [0, 0, 2], "-": [0, 0, 0.5],
    }[event.key];
    if (step && !(event.ctrlKey || event.metaKey || event.altKey)) move(...step);
  });
  byId("in").addEventListener("click", () => move(0, 0, 2));
  byId("out").addEventListener("click", () => move(0, 0, 0.5));
  byId("fit").addEventListener("click", fit);
  byId("layer").addEventListener("change", redraw);
  addEventListener("resize", redraw);
}

if (blocks.length) {
  fit();
  listen();
} else {
  byId("empty").hidden = false;
}
