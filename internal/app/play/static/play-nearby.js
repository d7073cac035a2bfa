// The packets around the player, on the map and as a list.
import { worldMeters } from "./map-projection.js";
import { MapView } from "./map.js";
import { idOf } from "./play-api.js";
import { metersBetween } from "./play-position.js";
import { byId, element, entry, length, say, write } from "./play-text.js";

/** @typedef {import("./play-api.js").Fix} Fix */
/** @typedef {import("./play-api.js").Packet} Packet */
/** @typedef {Packet & ReturnType<import("./play-world.js").World["about"]> & {id: string, meters: number}} Seen */

const STREET_ZOOM = 16.4;
const MOST_LISTED = 20;

export class Nearby {
  /** @type {(packet: Packet) => void} */ onPacket = () => {};
  /** @type {(position: Fix) => void} */ onGround = () => {};
  /** Whether the map follows the player. Panning it ends that. */ following = true;

  #map = new MapView(byId("map"));
  /** @type {Fix | undefined} */ #fix;
  /** @type {Seen[]} Nearest first. */ #seen = [];
  /** @type {Map<string, HTMLElement>} */ #rows = new Map();

  /** @param {import("./play-world.js").World} world */
  constructor(world) {
    this.world = world;
    this.#map.onPick = ({ point, position }) => {
      const packet = this.#seen.find(({ id }) => id === point?.id);
      if (packet) this.onPacket(packet);
      else this.onGround(position);
    };
    byId("map").onpointermove = (event) => { if (event.buttons) this.following = false; };
    byId("map").onkeydown = (event) => { if (event.key.startsWith("Arrow")) this.following = false; };
    byId("locate").onclick = () => {
      this.following = true;
      if (this.#fix) this.#map.centre(this.#fix, STREET_ZOOM);
    };
  }

  /** @param {Fix} fix */
  show(fix) {
    const { world } = this, map = this.#map, packets = world.packets;
    if (!this.#fix || (this.following && fix !== this.#fix)) map.centre(fix, this.#fix ? map.zoom : STREET_ZOOM);
    this.#fix = fix;
    this.#seen = (packets ?? []).map((packet) => ({ ...packet, ...world.about(packet), id: idOf(packet), meters: metersBetween(fix, packet) }))
      .sort((a, b) => a.meters - b.meters);
    map.points = [
      { ...fix, reachMeters: this.#seen[0]?.reachMeters ?? world.campaigns[0]?.claim_radius, paint: (pen) => paintAccuracy(pen, fix, map.zoom) },
      ...[...this.#seen].reverse().map((seen) => ({ id: seen.id, lat: seen.lat, lng: seen.lng, title: seen.name, paint: packetPainter(seen) })),
      { ...fix, paint: paintPlayer },
    ];
    map.redraw();
    this.#list();
    write("no-packets", packets?.length === 0 ? say(world.campaigns.some(({ live }) => live) ? "none_near" : "none_live") : "");
  }

  /** Reuses the rows that are still listed, so that neither the focus nor a tap is lost. */
  #list() {
    const list = byId("packets"), listed = this.#seen.slice(0, MOST_LISTED), focused = document.activeElement;
    this.#rows = new Map(listed.map((seen) => [seen.id, this.#rows.get(seen.id) ?? this.#row(seen)]));
    const rows = [...this.#rows.values()];
    listed.forEach(({ meters, reachMeters }, i) => Object.assign(rows[i].querySelector(".end") ?? {}, meters <= reachMeters
      ? { className: "end reach", textContent: say("in_reach") } : { className: "end", textContent: length(meters) }));
    if (rows.length === list.children.length && rows.every((row, i) => row === list.children[i])) return;
    list.replaceChildren(...rows);
    if (focused instanceof HTMLElement && list.contains(focused)) focused.focus({ preventScroll: true });
  }

  /** @param {Seen} seen */
  #row(seen) {
    const parts = entry(seen.merchant ? "envelope golden" : "envelope", seen.name || seen.poi, this.world.about(seen).taskName, seen.merchant?.logo);
    return element("li", "", Object.assign(element("button", "entry", ...parts, element("span", "end")), { onclick: () => this.onPacket(seen) }));
  }
}

/** A merchant's packet is golden and tilted, so that it shows behind another at the same place. @param {Seen} seen */
function packetPainter({ merchant, meters, reachMeters }) {
  const near = meters <= reachMeters, [paper, flap, seal] = merchant ? ["#e2a322", "#f6c453", "#c8272d"] : ["#c8272d", "#e5484d", "#f6c453"];
  return (/** @type {CanvasRenderingContext2D} */ pen) => {
    /** @param {string} fillStyle @param {string} path */
    const fill = (fillStyle, path) => Object.assign(pen, { fillStyle }).fill(new Path2D(path));
    pen.scale(near ? 1.25 : 0.8, near ? 1.25 : 0.8);
    if (merchant) pen.transform(0.96, 0.28, -0.28, 0.96, 7, -2);
    Object.assign(pen, { shadowColor: near ? "#f0a800" : "rgb(60 20 10 / 30%)", shadowBlur: near ? 12 : 3 });
    fill(paper, "M-7-12H7q2 0 2 2V10q0 2-2 2H-7q-2 0-2-2V-10q0-2 2-2");
    pen.shadowColor = "transparent";
    fill(flap, "M-7-12H7q2 0 2 2V-5Q0 2-9-5V-10q0-2 2-2");
    fill(seal, "M-3-1a3 3 0 1 0 6 0a3 3 0 1 0-6 0");
  };
}

/** @param {CanvasRenderingContext2D} pen @param {number} radius @param {string} fillStyle */
function disc(pen, radius, fillStyle) {
  pen.beginPath();
  pen.arc(0, 0, radius, 0, 2 * Math.PI);
  Object.assign(pen, { fillStyle }).fill();
}

/** @param {CanvasRenderingContext2D} pen @param {Fix} fix @param {number} zoom */
function paintAccuracy(pen, { lat, accuracy = 0 }, zoom) {
  disc(pen, accuracy / worldMeters(lat) * 256 * 2 ** zoom, "rgb(36 110 220 / 14%)");
}

/** @param {CanvasRenderingContext2D} pen */
function paintPlayer(pen) {
  disc(pen, 9, "#fff");
  disc(pen, 6.5, "#246edc");
}
