// Who is playing. A token from an app's link holds for its tab. That of an
// account which signed in here, or else of a guest, holds for every tab and day.
import { authorise, BASE, call } from "./api.js";

/** @typedef {{sub?: string, exp?: number, groups?: unknown, redrain_guest?: boolean}} Claims */
/** @typedef {{id: string, name: string, kind: string}} Provider */

// localStorage outlasts the tab, which a phone may close at any time. Some web views lack it.
export const kept = localStorage ?? sessionStorage;
// Several servers may share a host, each under its own path.
const APP = `token${BASE}`, ACCOUNT = `account${BASE}`, GUEST = `guest${BASE}`;

// wechat.js has its own, since an import would add a seventh module to the first six.
const inWeChat = /MicroMessenger/i.test(navigator.userAgent);

/** @type {Promise<Provider[]> | undefined} */
let knownProviders;

/** An app whose user is signed out may link with an empty token, which counts as none. */
export function token() { return sessionStorage.getItem(APP) || kept.getItem(ACCOUNT) || keptGuest(); }

/** Is empty for a token that cannot be read. @param {string} text @returns {Claims} */
function claimsOf(text) {
  try {
    const claims = atob(text.split(".")[1].replaceAll("-", "+").replaceAll("_", "/"));
    return JSON.parse(new TextDecoder().decode(Uint8Array.from(claims, (byte) => byte.charCodeAt(0)))) ?? {};
  } catch {
    return {};
  }
}

/** The player's id, which stays when the token is renewed. @param {string} [text] */
export function playerId(text = token()) { return claimsOf(text).sub ?? ""; }

export function isGuest() { return claimsOf(token()).redrain_guest === true; }

/** Whether the player is more than a guest. */
export function hasAccount() { return Boolean(token()) && !isGuest(); }

/** Whether the token came from an app's link, and so can be renewed only there. */
export function isFromApp() { return Boolean(sessionStorage.getItem(APP)); }

export function keptGuest() { return kept.getItem(GUEST) ?? ""; }

// Only groups make a public answer differ, and a request without a token is kinder to caches.
authorise((path) => (/^\/v1\/(me\/|draws)/.test(path) || claimsOf(token()).groups ? token() : ""));

/**
 * Takes what a link brings after its #, and removes it from the address, where it could be shared by mistake.
 * A guest's token only becomes an offer, since it may be broken, or replace a guest who has won something.
 */
export function takeLink() {
  const link = new URLSearchParams(location.hash.slice(1)), given = link.get("token"), failure = link.get("signin_error");
  if (given === null && failure === null) return false;
  history.replaceState(history.state, "", location.pathname + location.search);
  if (given === null) sessionStorage.setItem("signin_error", failure ?? "");
  else if (claimsOf(given).redrain_guest) sessionStorage.setItem("offer", given);
  // Only a sign-in in this browser sets the cookie, so a stranger's link cannot become its player for good.
  else if (document.cookie.split("; ").includes(`redrain_signed_in=${given.slice(-16)}`)) keep(ACCOUNT, given);
  else sessionStorage.setItem(APP, given);
  return true;
}

/** @param {string} slot @param {string} text */
function keep(slot, text) {
  signOut();
  kept.setItem(slot, text);
}

/** @param {string} text */
export function becomeGuest(text) { keep(GUEST, text); }

/** The browser's guest, if it has one, plays on. */
export function signOut() {
  sessionStorage.removeItem(APP);
  kept.removeItem(ACCOUNT);
}

export function forgetGuest() { kept.removeItem(GUEST); }

/** @returns {Promise<Provider[]>} Those that work in this browser. */
export function providers() {
  knownProviders ??= call("/v1/signin").then((/** @type {{providers: Provider[]}} */ answer) => answer.providers.filter(({ kind }) => kind !== "wechat" || inWeChat));
  return knownProviders.catch((error) => {
    knownProviders = undefined;
    throw error;
  });
}

/** Leaves the page. @param {Provider} provider @param {string} campaign */
export function signIn({ id }, campaign) {
  sessionStorage.setItem("signin", id);
  location.assign(`${BASE}/v1/signin/${encodeURIComponent(id)}${campaign && `?${new URLSearchParams({ campaign })}`}`);
}

/** Lets in a visitor who has no token, where that takes no question. @param {import("./api.js").Campaign} campaign */
export async function join(campaign) {
  if (document.body.dataset.demoLat && !campaign.guests && !hasAccount()) {
    return sessionStorage.setItem(APP, (await call("/play/demo/guest", { method: "POST" })).token);
  }
  if (token() || sessionStorage.getItem("offer")) return;
  // WeChat signs in without a word, and gives the openid that cash needs. One try a tab rules out a loop.
  if (inWeChat && !sessionStorage.getItem("signin")) {
    const weChat = (await providers()).find(({ kind }) => kind === "wechat");
    if (weChat) return signIn(weChat, campaign.id);
  }
  if (!campaign.guests || !campaign.rounds.length) return;
  const guest = await call("/v1/guests", { method: "POST" });
  if (!keptGuest()) kept.setItem(GUEST, guest.token); // another tab may have been quicker
}
