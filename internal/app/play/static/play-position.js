// Where the player is: by the device, or in the demo, by walking.

/** @typedef {import("./play-api.js").Position} Position */
/** @typedef {(fix: import("./play-api.js").Fix) => void} OnFix */

const EARTH_METERS = 6_371_008.8;
const RADIANS = Math.PI / 180;
const WALK_MILLIS = 700;

/** Along a great circle, as the server measures. @param {Position} a @param {Position} b */
export function metersBetween(a, b) {
  const north = Math.sin((b.lat - a.lat) * RADIANS / 2), east = Math.sin((b.lng - a.lng) * RADIANS / 2);
  return 2 * EARTH_METERS * Math.asin(Math.min(1, Math.sqrt(north ** 2 + Math.cos(a.lat * RADIANS) * Math.cos(b.lat * RADIANS) * east ** 2)));
}

/** @param {OnFix} onFix @param {(key: string) => void} onTrouble Gets the key of a text. */
export function followDevice(onFix, onTrouble) {
  if (!isSecureContext) return onTrouble("insecure");
  onTrouble("locating");
  navigator.geolocation.watchPosition(
    ({ coords }) => onFix({ lat: coords.latitude, lng: coords.longitude, accuracy: coords.accuracy }),
    (error) => onTrouble(error.code === error.PERMISSION_DENIED ? "denied" : "no_fix"),
    { enableHighAccuracy: true, maximumAge: 5000, timeout: 30_000 },
  );
}

export class Walker {
  #frame = 0;

  /** Resumes at this tab's last position, if it has one. @param {Position} start @param {OnFix} onFix */
  constructor(start, onFix) {
    /** @type {Position} */
    this.at = JSON.parse(sessionStorage.getItem("position") ?? "null") ?? start;
    this.onFix = onFix;
    onFix(this.at);
  }

  /** A new walk cancels the one before. @param {Position} goal @param {() => void} [onArrival] */
  walk({ lat, lng }, onArrival) {
    const from = this.at, began = performance.now();
    const step = () => {
      const share = Math.min(1, (performance.now() - began) / WALK_MILLIS), eased = share * (2 - share);
      this.at = { lat: from.lat + (lat - from.lat) * eased, lng: from.lng + (lng - from.lng) * eased };
      this.onFix(this.at);
      if (share < 1) this.#frame = requestAnimationFrame(step);
      else onArrival?.();
    };
    sessionStorage.setItem("position", JSON.stringify({ lat, lng }));
    cancelAnimationFrame(this.#frame);
    step();
  }
}
