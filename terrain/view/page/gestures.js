// Mouse, touch and keyboard on a canvas, as calls to a view's `drag`, `zoom` and `home`.

const KEY_PIXELS = 60;
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const ZOOM_KEYS = { "+": 1, "=": 1, "-": -1, _: -1 };

/**
 * `view.drag(dx, dy, sideways)` gets CSS pixels; `sideways` is true with Shift, another button or
 * two fingers. `view.zoom(steps, at)` gets the point from the canvas's centre, if there is one.
 */
export function listenForGestures(canvas, view) {
  const pointers = new Map();

  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, fromCentre(canvas, event));
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
  canvas.onpointermove = (event) => {
    if (!pointers.has(event.pointerId)) return;
    const before = spread(pointers);
    pointers.set(event.pointerId, fromCentre(canvas, event));
    const after = spread(pointers);
    const sideways = pointers.size > 1 || event.shiftKey || event.buttons > 1;
    view.drag(after.x - before.x, after.y - before.y, sideways);
    if (before.gap && after.gap) view.zoom(Math.log2(after.gap / before.gap), [after.x, after.y]);
  };
  canvas.oncontextmenu = (event) => event.preventDefault();
  canvas.ondblclick = (event) => view.zoom(event.shiftKey ? -1 : 1, fromCentre(canvas, event));

  function onWheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 33 : 1);
    // A pinch on a touchpad comes as small turns of the wheel with Ctrl.
    view.zoom(-pixels / (event.ctrlKey ? 80 : 300), fromCentre(canvas, event));
  }
  canvas.addEventListener("wheel", onWheel, { passive: false });

  canvas.onkeydown = (event) => {
    const { key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (key in ARROWS) view.drag(...ARROWS[key].map((way) => way * KEY_PIXELS), event.shiftKey);
    else if (key in ZOOM_KEYS) view.zoom(ZOOM_KEYS[key]);
    else if (key === "Home") view.home();
    else return;
    event.preventDefault();
  };
}

export function fromCentre(canvas, event) {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  return [event.clientX - left - width / 2, event.clientY - top - height / 2];
}

function spread(pointers) {
  const [[x0, y0], [x1, y1] = [x0, y0]] = pointers.values();
  return { x: (x0 + x1) / 2, y: (y0 + y1) / 2, gap: Math.hypot(x1 - x0, y1 - y0) };
}
