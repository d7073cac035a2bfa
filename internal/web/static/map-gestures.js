// Turns a mouse, fingers and keys into pans, zooms and taps.

/** @typedef {import("./map-projection.js").XY} XY */
/**
 * @typedef {object} Moves
 * @property {(right: number, down: number) => void} pan
 * @property {(levels: number, at?: XY) => void} zoom Without a pixel, at the middle.
 * @property {(at?: XY) => void} tap
 * @property {(at?: XY) => void} hover Without a pixel, the pointer has left.
 */

const TAP_PIXELS = 6;
const KEY_PIXELS = 80;

/** @param {HTMLElement} surface @param {Moves} moves */
export function listen(surface, moves) {
  /** @type {Map<number, XY>} */
  const pointers = new Map();
  let travelled = 0;
  /** @param {MouseEvent} event */
  const pixel = (event) => ({ x: event.offsetX, y: event.offsetY });

  surface.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return; // a context menu would swallow the release
    surface.setPointerCapture(event.pointerId);
    travelled = pointers.size ? Infinity : 0;
    pointers.set(event.pointerId, pixel(event));
  });
  surface.addEventListener("pointermove", (event) => {
    const from = pointers.get(event.pointerId), to = pixel(event);
    if (!from) return moves.hover(to);
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    pointers.set(event.pointerId, to);
    travelled += gap(from, to);
    moves.hover();
    moves.pan((from.x - to.x) / pointers.size, (from.y - to.y) / pointers.size);
    if (other) moves.zoom(Math.log2((gap(to, other) + 1) / (gap(from, other) + 1)), { x: (to.x + other.x) / 2, y: (to.y + other.y) / 2 });
  });
  surface.addEventListener("pointerup", (event) => pointers.delete(event.pointerId));
  // Not on pointerup: a finger's click comes later, and would hit whatever the tap had opened.
  surface.addEventListener("click", (event) => {
    if (travelled >= TAP_PIXELS) return;
    moves.tap(pixel(event));
    moves.hover(pixel(event)); // a finger cannot hover otherwise
  });
  surface.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  surface.addEventListener("pointerleave", (event) => event.pointerType === "touch" || moves.hover());
  surface.addEventListener("wheel", (event) => {
    event.preventDefault();
    moves.zoom(-Math.max(-1, Math.min(1, event.deltaY / (event.deltaMode ? 6 : 200))), pixel(event));
  }, { passive: false });

  /** @type {Record<string, (() => void) | undefined>} */
  const keys = {
    ArrowLeft: () => moves.pan(-KEY_PIXELS, 0), ArrowRight: () => moves.pan(KEY_PIXELS, 0),
    ArrowUp: () => moves.pan(0, -KEY_PIXELS), ArrowDown: () => moves.pan(0, KEY_PIXELS),
    "+": () => moves.zoom(1), "=": () => moves.zoom(1), "-": () => moves.zoom(-1), Enter: () => moves.tap(),
  };
  surface.addEventListener("keydown", (event) => {
    const move = event.ctrlKey || event.metaKey || event.altKey ? undefined : keys[event.key];
    if (move) event.preventDefault();
    move?.();
  });
}

/** @param {XY} a @param {XY} b */
export function gap(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}
