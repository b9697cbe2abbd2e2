// Small sums, and lengths and places as people read them.

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
export const radians = (degrees) => (degrees * Math.PI) / 180;
export const rounded = (value, digits) => Number(value.toPrecision(digits));

export const tileName = (tile) => (tile.some(Boolean) ? `Tile ${tile.join("/")}` : "Home");

export function distanceText(metres) {
  const [unit, size] = metres >= 1000 ? ["km", 1000] : metres >= 1 ? ["m", 1] : ["cm", 0.01];
  return `${rounded(metres / size, 3)} ${unit}`;
}

/** Metres, with as many decimals as tell one `step` from the next. */
export function metresText(metres, step) {
  const decimals = clamp(Math.ceil(-Math.log10(step)), 0, 4);
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  return `${metres.toLocaleString("en", { ...digits, signDisplay: "negative" })} m`;
}

/** The largest of 1, 2 or 5 times a power of ten that is not over `most`. */
export function roundLength(most) {
  const power = 10 ** Math.floor(Math.log10(most));
  return power * ([5, 2].find((factor) => factor * power <= most) ?? 1);
}
