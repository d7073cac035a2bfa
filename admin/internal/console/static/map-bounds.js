// Fitting a map to what it shows.

/** @typedef {import("./map.js").Bounds} Bounds */

/**
 * The narrower of the boxes that do and do not span 180°.
 * @param {{rings: number[][]}[]} shapes Each ring is lng, lat, lng, lat, …
 * @returns {Bounds | undefined}
 */
export function boundsOf(shapes) {
  const usual = { south: 90, north: -90, west: 180, east: -180 }, across = { west: 360, east: 0 };
  for (const ring of shapes.flatMap(({ rings }) => rings)) {
    for (let i = 0; i < ring.length; i += 2) {
      const lng = ring[i], lat = ring[i + 1], turned = (lng + 360) % 360;
      [usual.south, usual.north] = [Math.min(usual.south, lat), Math.max(usual.north, lat)];
      [usual.west, usual.east] = [Math.min(usual.west, lng), Math.max(usual.east, lng)];
      [across.west, across.east] = [Math.min(across.west, turned), Math.max(across.east, turned)];
    }
  }
  if (usual.south > usual.north) return undefined;
  return across.east - across.west < usual.east - usual.west - 1 ? { ...usual, west: across.west, east: across.east - 360 } : usual;
}

/**
 * Fits a map whenever its size changes, until someone chooses a view of their own.
 * @param {import("./map.js").MapView} map @param {HTMLElement} frame @param {Bounds | undefined} bounds
 */
export function keepFitted(map, frame, bounds) {
  if (!bounds) return;
  map.fit(bounds); // the observer first runs at the next frame, and a touch may come sooner
  const fitting = new ResizeObserver(() => map.fit(bounds));
  fitting.observe(frame);
  for (const touch of ["pointerdown", "keydown", "wheel"]) frame.addEventListener(touch, () => fitting.disconnect(), { once: true, passive: true });
}
