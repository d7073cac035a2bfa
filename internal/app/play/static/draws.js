// Makes draws so that a lost answer costs neither a prize nor a second try.
//
// A draw is pending from its first send until the player has seen its result. Its
// key is sent only after a tap, and only in its own round. Otherwise it is looked
// up, which never rolls.
import { BASE, call, idOf, PATIENCE_MILLIS, pause, Problem } from "./api.js";
import { kept, playerId } from "./session.js";

/** @typedef {import("./api.js").Award} Award */
/** @typedef {import("./api.js").Point} Point */
/**
 * @typedef {object} Pending
 * @property {string} key
 * @property {string} player
 * @property {Point} point
 * @property {string | null} round The result of World.round, or null if it is not known.
 * @property {number} sentAt The last send, by the server's clock.
 */
/** @typedef {{pending: Pending, award?: Award, isEarlier: boolean}} Result */

const MOST_SENDS = 5;
// If the server still does not know a draw this long after it was sent, it never will.
const UNDER_WAY_MILLIS = 60_000;
// How long the pending draws of another player on this phone are kept.
const KEPT_MILLIS = 7 * 86_400_000;
const PREFIX = `draw${BASE}:`;

/** @param {string} key @returns {Pending | null} */
function read(key) { return JSON.parse(kept.getItem(PREFIX + key) ?? "null"); }

/** Returns the pending draws of every player on this phone, oldest first. */
function readAll() {
  return Object.keys(kept).filter((slot) => slot.startsWith(PREFIX))
    .flatMap((slot) => read(slot.slice(PREFIX.length)) ?? []).sort((a, b) => a.sentAt - b.sentAt);
}

/** @param {Pending} pending */
function save(pending) { kept.setItem(PREFIX + pending.key, JSON.stringify(pending)); }

/** @param {Pending} pending */
export function forget({ key }) { kept.removeItem(PREFIX + key); }

/** Converts the first release's storage format, a bare key for each packet, to pending draws of a player. @param {string} player */
export function adoptBareKeys(player) {
  for (const [slot, key] of player ? Object.entries(sessionStorage) : []) {
    const [, campaign, task, poi] = /^key:([^/]*)\/([^/]*)\/(.*)$/s.exec(slot) ?? [];
    if (!campaign) continue;
    save({ key, player, point: { campaign, task, poi, name: "" }, round: null, sentAt: Date.now() });
    sessionStorage.removeItem(slot);
  }
}

/** @param {Pending} pending @param {AbortSignal} [signal] @returns {Promise<Result | undefined>} */
async function lookUp(pending, signal) {
  const { draw } = await call(`/v1/me/draw?key=${encodeURIComponent(pending.key)}`, { signal });
  return draw ? { pending, award: draw.award, isEarlier: true } : undefined;
}

export class Draws {
  /** @param {import("./world.js").World} world */
  constructor(world) { this.world = world; }

  /**
   * Draws after a tap, and gives up within PATIENCE_MILLIS.
   * The draw stays pending until the caller has shown the result and calls forget.
   * @param {Point} point @param {import("./api.js").Proof} proof @returns {Promise<Result>}
   */
  async open({ campaign, task, poi, name }, proof) {
    const point = { campaign, task, poi, name }, player = playerId(), signal = AbortSignal.timeout(PATIENCE_MILLIS);
    const unanswered = readAll().filter((pending) => pending.player === player && idOf(pending.point) === idOf(point));
    if (unanswered.length) await this.world.readCampaign(signal);
    const { round } = this.world, resumed = unanswered.find((pending) => pending.round === round);
    if (resumed) return await lookUp(resumed, signal) ?? this.#send(resumed, proof, signal);
    return this.#send({ key: crypto.getRandomValues(new Uint32Array(4)).join("-"), player, point, round, sentAt: 0 }, proof, signal);
  }

  /** @param {Pending} pending @param {import("./api.js").Proof} proof @param {AbortSignal} signal @returns {Promise<Result>} */
  async #send(pending, proof, signal) {
    const { campaign, task, poi } = pending.point, isNew = !read(pending.key);
    const headers = { "Idempotency-Key": pending.key, "Content-Type": "application/json" };
    for (let sends = 1; sends <= MOST_SENDS && !signal.aborted; sends++) {
      try {
        if (sends > 1 && !await this.#maySendAgain(pending, signal)) break;
        save({ ...pending, sentAt: this.world.now });
        const { award } = await call("/v1/draws", { method: "POST", headers, signal, body: JSON.stringify({ campaign, task, poi, ...proof }) });
        return { pending, award, isEarlier: false };
      } catch (error) {
        const problem = Problem.of(error);
        // A refusal says nothing about an earlier send of the same key.
        if (!problem.mayHaveDrawn && isNew && sends === 1) forget(pending);
        if (!problem.mayHaveDrawn) throw problem;
        // The jitter keeps a crowd from coming back all at once.
        if (sends < MOST_SENDS) await pause(1000 * Math.max(problem.waitSeconds, 2 ** sends / 4) * (1 + Math.random() / 2), signal);
      }
    }
    const result = await lookUp(pending, signal).catch(() => undefined);
    if (!result) throw new Problem(0);
    return result;
  }

  /** False if the round has ended, the player has changed, or another tab has shown the result. @param {Pending} pending @param {AbortSignal} signal */
  async #maySendAgain({ key, player, round }, signal) {
    await this.world.readCampaign(signal);
    return round === this.world.round && player === playerId() && Boolean(read(key));
  }

  /**
   * Returns the result of the player's oldest pending draw that was rolled, and forgets those that never will be.
   * @param {(point: Point) => boolean} isWanted
   */
  async recover(isWanted) {
    for (const pending of readAll()) {
      const askedAt = this.world.now;
      if (pending.player !== playerId()) {
        if (askedAt - pending.sentAt > KEPT_MILLIS) forget(pending);
      } else if (isWanted(pending.point)) {
        const result = await lookUp(pending);
        const latest = read(pending.key); // a tap or another tab may have resent or shown it meanwhile
        if (latest && result) return result;
        if (latest && Math.abs(askedAt - latest.sentAt) > UNDER_WAY_MILLIS) forget(pending);
      }
    }
    return undefined;
  }
}
