// Building and filling elements. Text goes in as text, never as markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Selects a value, adding it for now if the menu lacks it. */
export function selectValue(menu, value) {
  menu.querySelector(".extra")?.remove();
  if (![...menu.options].some((option) => option.value === value)) {
    menu.append(element("option", { value, className: "extra" }, value));
  }
  menu.value = value;
}

export function paintTrack(range) {
  const share = (range.value - range.min) / (range.max - range.min);
  range.style.setProperty("--share", `${100 * share}%`);
}

/** Gives a canvas a pixel for each of the screen's, and returns how many make a CSS pixel. */
export function fitCanvas(canvas) {
  const density = Math.min(devicePixelRatio, 2);
  const width = Math.round(canvas.clientWidth * density);
  const height = Math.round(canvas.clientHeight * density);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  return density;
}

/** A function that calls `draw` before the next frame, once however often it is called. */
export function oncePerFrame(draw) {
  let frame = null;
  return () => {
    frame ??= new Promise(requestAnimationFrame).then(() => {
      frame = null;
      draw();
    });
    return frame;
  };
}
