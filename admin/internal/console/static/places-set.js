// A set's map, and the form of one point beside it.
import { MapView } from "./map.js";
import { asPoint, follow, followDistricts, read } from "./places-map.js";

/** @typedef {import("./places-map.js").Place} Place */
/** @typedef {import("./map.js").Position} Position */
/** @typedef {{points: Place[], crowds: import("./map.js").Crowd[]}} Sketch */

const CLOSE_ZOOM = 16;
const CHOSEN = { colour: "#245a96", reachMeters: 40 };

/** @param {HTMLElement} holder */
export async function showSet(holder) {
  const map = new MapView(holder), path = `/sets/${holder.dataset.set}/map`;
  /** @type {Place[]} */ let places = [];
  /** @type {Position | undefined} */ let chosen;
  const draw = () => {
    map.points = [...places.map(asPoint), ...(chosen ? [{ lat: chosen.lat, lng: chosen.lng, ...CHOSEN }] : [])];
    map.redraw();
  };
  /** @param {Sketch} sketch */
  const show = (sketch) => {
    [places, map.density] = [sketch.points, sketch.crowds];
    document.getElementById("crowded")?.toggleAttribute("hidden", !sketch.crowds.length);
    draw();
  };
  const form = new PointForm((position) => { chosen = position; draw(); });
  map.onPick = ({ position, point }) => {
    const place = places.find(({ id }) => id === point?.id);
    if (place && !form.editing) form.edit(place);
    else form.moveTo(position);
  };
  for (const link of document.querySelectorAll("a[data-point]")) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      const place = JSON.parse(link.getAttribute("data-point") ?? "");
      form.edit(place);
      map.centre(place, Math.max(map.zoom, CLOSE_ZOOM));
      holder.scrollIntoView({ block: "nearest" });
    });
  }

  // Saving a point loads the page again, which should not lose the place.
  const kept = sessionStorage.getItem(path);
  sessionStorage.removeItem(path);
  document.getElementById("point")?.addEventListener("submit", () => {
    if (chosen) sessionStorage.setItem(path, JSON.stringify({ at: chosen, zoom: map.zoom }));
  });
  if (kept) {
    map.centre(JSON.parse(kept).at, JSON.parse(kept).zoom);
  } else {
    const whole = await read(path);
    show(whole);
    if (!chosen) map.fit(whole.bounds);
  }
  const loaders = [follow(map, path, show), followDistricts(map)];
  map.onSettle = () => loaders.forEach((load) => load());
  map.onSettle();
}

/** A viewer's page has no form, and only marks the map. */
class PointForm {
  #form = document.querySelector("#point");
  #mark;

  /** @param {(position: Position) => void} mark */
  constructor(mark) {
    this.#mark = mark;
    this.#input("poi")?.toggleAttribute("readonly", this.editing);
  }

  get editing() { return Boolean(this.#input("editing")?.value); }

  /** @param {Place} place */
  edit(place) {
    this.#fill({ editing: "on", poi: place.id, name: place.name });
    const attributes = new Map(Object.entries(place.attributes ?? {}));
    for (const field of this.#form?.querySelectorAll("[data-attribute]") ?? []) {
      Object.assign(field.querySelector("textarea") ?? {}, { value: attributes.get(field.getAttribute("data-attribute") ?? "") ?? "" });
    }
    this.#input("poi")?.setAttribute("readonly", "");
    for (const part of this.#form?.querySelectorAll("[data-when]") ?? []) part.toggleAttribute("hidden", part.getAttribute("data-when") !== "editing");
    this.moveTo(place);
  }

  /** @param {Position} position */
  moveTo(position) {
    this.#fill({ lat: position.lat.toFixed(7), lng: position.lng.toFixed(7), datum: "wgs84" });
    this.#mark(position);
  }

  /** @param {Record<string, string>} values */
  #fill(values) {
    for (const [name, value] of Object.entries(values)) Object.assign(this.#input(name) ?? {}, { value });
  }

  /** @param {string} name */
  #input(name) { return /** @type {HTMLInputElement | null | undefined} */ (this.#form?.querySelector(`[name="${name}"]`)); }
}
