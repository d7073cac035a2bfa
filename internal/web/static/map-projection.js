// Web Mercator. The world is a square from 0 to 1, with y growing southwards.

/** @typedef {{lat: number, lng: number}} Position In WGS-84. */
/** @typedef {{x: number, y: number}} XY */

const RADIANS = Math.PI / 180;
const MOST_LATITUDE = 85.0511;
const EQUATOR_METERS = 40_030_229;

/** @param {Position} position @returns {XY} */
export function project({ lat, lng }) {
  const clamped = Math.max(-MOST_LATITUDE, Math.min(MOST_LATITUDE, lat));
  return { x: lng / 360 + 0.5, y: 0.5 - Math.asinh(Math.tan(clamped * RADIANS)) / (2 * Math.PI) };
}

/** @param {XY} world @returns {Position} */
export function unproject({ x, y }) {
  return { lat: Math.atan(Math.sinh((0.5 - y) * 2 * Math.PI)) / RADIANS, lng: (x - Math.floor(x) - 0.5) * 360 };
}

/** How many metres the world's side stands for at a latitude. @param {number} lat */
export function worldMeters(lat) {
  return EQUATOR_METERS * Math.cos(lat * RADIANS);
}

/**
 * Where GCJ-02 tiles show a position, to within some 10 m: the formula's
 * polynomial and waves, on a sphere.
 * @param {Position} position
 * @returns {Position}
 */
export function toGCJ02({ lat, lng }) {
  const inTaiwan = lat > 21.7 && lat < 25.35 && lng > (lat < 24 ? 119.2 : 120.2) && lng < 122.2;
  if (inTaiwan || lat < 3 || lat > 54 || lng < 73 || lng > 136) return { lat, lng };
  const x = lng - 105, y = lat - 35;
  /** @param {number} degrees @param {[number, number][]} terms Each a height and half a period. */
  const waves = (degrees, ...terms) => terms.reduce((sum, [height, half]) => sum + height * Math.sin(degrees * Math.PI / half), 0) * 2 / 3;
  const ripple = waves(x, [20, 1 / 6], [20, 1 / 2]), root = Math.sqrt(Math.abs(x));
  const north = -100 + 2 * x + 3 * y + 0.2 * y * y + 0.1 * x * y + 0.2 * root + ripple + waves(y, [20, 1], [40, 3], [160, 12], [320, 30]);
  const east = 300 + x + 2 * y + 0.1 * x * x + 0.1 * x * y + 0.1 * root + ripple + waves(x, [20, 1], [40, 3], [150, 12], [300, 30]);
  return { lat: lat + north * 360 / EQUATOR_METERS, lng: lng + east * 360 / worldMeters(lat) };
}

/** A view of the world through a rectangle of pixels. */
export class Camera {
  x = 0.5;
  y = 0.5;
  zoom = 1;
  width = 0;
  height = 0;

  /** The world's side in pixels. */
  get scale() { return 256 * 2 ** this.zoom; }

  /** Uses the nearest copy of the world, so that the map wraps at 180°. @param {XY} world @returns {XY} */
  toScreen({ x, y }) {
    const east = x - this.x;
    return { x: (east - Math.round(east)) * this.scale + this.width / 2, y: (y - this.y) * this.scale + this.height / 2 };
  }

  /** @param {XY} pixel @returns {XY} */
  toWorld({ x, y }) {
    return { x: this.x + (x - this.width / 2) / this.scale, y: this.y + (y - this.height / 2) / this.scale };
  }

  /** @param {XY} pixel @param {number} margin */
  shows({ x, y }, margin) {
    return x > -margin && y > -margin && x < this.width + margin && y < this.height + margin;
  }

  /** @param {number} right @param {number} down */
  pan(right, down) {
    this.x += right / this.scale;
    this.y = Math.max(0, Math.min(1, this.y + down / this.scale));
  }

  /** Zooms so that the position under a pixel stays there. @param {number} levels @param {XY} pixel */
  zoomBy(levels, pixel) {
    const before = this.toWorld(pixel);
    this.zoom = Math.max(1, Math.min(19, this.zoom + levels));
    const after = this.toWorld(pixel);
    this.pan((before.x - after.x) * this.scale, (before.y - after.y) * this.scale);
  }
}
