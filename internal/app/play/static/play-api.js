// The client API, and the player's token.

/** @typedef {import("./map-projection.js").Position} Position */
/** @typedef {Position & {accuracy?: number}} Fix */
/** @typedef {{campaign: string, task: string, poi: string, name: string}} Point */
/** @typedef {Position & Point} Packet */
/** @typedef {Partial<Fix> & {code?: string}} Proof What a draw brings, as its task asks. */
/** @typedef {{prize: string, count: number}} ItemCount */
/** @typedef {ItemCount & {campaign: string}} Stack */
/** @typedef {{start: string, end: string}} Round */
/** @typedef {{name: string, remaining: number, next_round: Round | null}} District */
/**
 * @typedef {object} Task
 * @property {string} id
 * @property {string} name
 * @property {string} start
 * @property {string} end
 * @property {boolean} paused
 * @property {string[]} claim
 * @property {number} [claim_radius]
 * @property {Round[]} [rounds]
 * @property {ItemCount[]} [requires]
 * @property {ItemCount[]} [costs]
 * @property {string} [merchant]
 */
/**
 * @typedef {object} Campaign
 * @property {string} id
 * @property {string} name
 * @property {boolean} live
 * @property {Round[]} rounds
 * @property {number} claim_radius
 * @property {{banner?: unknown}} params
 * @property {{id: string, name: string, logo?: string}[]} merchants
 * @property {{id: string, name: string, image?: string}[]} prizes
 * @property {Task[]} tasks
 */
/**
 * @typedef {object} Award
 * @property {string} id
 * @property {string} campaign
 * @property {string} prize
 * @property {string} kind
 * @property {string} name
 * @property {string} status
 * @property {string} won_at
 * @property {string | null} expires_at
 * @property {string} [merchant]
 * @property {number} [amount]
 * @property {string} [currency]
 * @property {string} [payout]
 * @property {string} [code]
 * @property {number} [count]
 * @property {boolean} [test]
 */

const TIMEOUT_MILLIS = 20_000;

/** A refusal, or with the status 0, no answer at all. */
export class Problem extends Error {
  /** @param {number} status @param {{code?: string, distance?: number, retry_at?: string}} body @param {number} waitSeconds */
  constructor(status, { code = "unavailable", distance = 0, retry_at: retryAt = "" } = {}, waitSeconds = 0) {
    super(code);
    this.status = status;
    this.code = code;
    this.distance = distance;
    this.retryAt = retryAt;
    this.waitSeconds = waitSeconds;
  }

  /** Whether a draw that ended with this problem may have been rolled. */
  get mayHaveDrawn() { return this.status === 0 || this.status >= 500 || this.code === "in_progress"; }

  /** @param {unknown} error */
  static of(error) { return error instanceof Problem ? error : new Problem(0); }
}

/** Moves a token from the address, where it could be shared by mistake, to this tab's storage. */
export function takeToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token === null) return false;
  sessionStorage.setItem("token", token);
  history.replaceState(null, "", location.pathname + location.search);
  return true;
}

export function isSignedIn() { return Boolean(sessionStorage.getItem("token")); }

/** The token's sub, which stays when the token is renewed; "" without a readable token. @returns {string} */
export function playerId() {
  try {
    const claims = atob((sessionStorage.getItem("token") ?? "").split(".")[1].replaceAll("-", "+").replaceAll("_", "/"));
    return JSON.parse(new TextDecoder().decode(Uint8Array.from(claims, (byte) => byte.charCodeAt(0)))).sub ?? "";
  } catch {
    return "";
  }
}

/** Only the demo has this route. */
export async function signInAsGuest() {
  sessionStorage.setItem("token", (await call("/play/demo/guest", { method: "POST" })).token);
}

/** @param {string} path @param {{method?: string, body?: string, headers?: Record<string, string>}} [request] */
export async function send(path, request = {}) {
  const headers = new Headers(request.headers);
  // The map needs the token too, to show what is only for the player's groups.
  if (isSignedIn() && path.startsWith("/v1/")) headers.set("Authorization", `Bearer ${encodeURI(sessionStorage.getItem("token") ?? "")}`);
  const response = await fetch(path, { ...request, headers, signal: AbortSignal.timeout(TIMEOUT_MILLIS) });
  if (response.ok) return response;
  throw new Problem(response.status, await response.json().catch(() => ({})), Number(response.headers.get("Retry-After")) || 0);
}

/** @param {Parameters<typeof send>} request */
export async function call(...request) { return (await send(...request)).json(); }

/** Returns a point with its attributes. @param {{campaign: string, task: string, poi: string}} point @returns {Promise<Packet & {attributes: Record<string, string>}>} */
export function readPoint({ campaign, task, poi }) { return call(`/v1/point?${new URLSearchParams({ campaign, task, poi })}`); }

/** @param {{campaign: string, task: string, poi: string}} packet */
export function idOf({ campaign, task, poi }) { return `${campaign}/${task}/${poi}`; }

/** @param {number} millis */
export function pause(millis) { return new Promise((done) => setTimeout(done, millis)); }
