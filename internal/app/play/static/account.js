// Getting in and out: signing in, and moving a guest to another phone.
import { BASE, call, Problem, send } from "./api.js";
import { button, byId, fill, picture, write } from "./dom.js";
import { becomeGuest, forgetGuest, hasAccount, isFromApp, isGuest, keptGuest, playerId, providers, signIn, signOut, token } from "./session.js";
import { say } from "./text.js";

/** @typedef {import("./world.js").World} World */

/** @param {World} world */
export function mount(world) {
  /** @type {import("./session.js").Provider[] | undefined} */
  let known;
  let refreshes = -1;
  const change = (/** @type {() => void} */ act) => () => {
    act();
    world.outdate();
  };
  byId("sign-out").onclick = change(signOut);
  byId("start-afresh").onclick = change(() => confirm(say("start_afresh")) && forgetGuest());
  byId("move").onclick = () => showMoveLink(world);
  tellOfFailedSignIn(world);
  world.watch(() => {
    // An account can sign in again, so it goes without a question. A guest cannot.
    if (world.progress.isRejected && hasAccount() && !isFromApp()) {
      change(signOut)();
      world.progress.catchUp();
      world.update({ notice: "signed_out" });
    }
    if (refreshes !== world.refreshes) {
      refreshes = world.refreshes;
      takeOffer(world);
      if (!known) providers().then((found) => { known = found; world.update(); }, () => {});
    }
    show(world, known ?? []);
  });
}

/** @param {World} world */
function tellOfFailedSignIn(world) {
  const failure = sessionStorage.getItem("signin_error");
  const isRepeat = failure === "expired" && hasAccount(); // Back has led through a sign-in that had worked
  if (failure !== null && !isRepeat) world.update({ notice: say(`signin_${failure}`) ? `signin_${failure}` : "signin_refused" });
  sessionStorage.removeItem("signin_error");
}

let isTakingOffer = false;

/** Takes over the guest of another phone's link, if the link is sound. It asks only before it displaces an account, or a guest who has won. @param {World} world */
async function takeOffer(world) {
  const offer = sessionStorage.getItem("offer");
  if (!offer || isTakingOffer) return;
  isTakingOffer = true;
  const problem = await call("/v1/me/items", { token: offer }).then(() => undefined, Problem.of);
  const replaces = !problem && keptGuest() && playerId(keptGuest()) !== playerId(offer)
    && await call("/v1/me/awards?limit=1", { token: keptGuest() }).then(({ awards }) => awards.length > 0, () => true);
  isTakingOffer = false;
  if (problem && problem.status !== 401) return; // the next refresh tries again
  sessionStorage.removeItem("offer");
  if (problem) world.update({ notice: "link_is_broken" });
  else if ((!hasAccount() || confirm(say("replace_account"))) && (!replaces || confirm(say("replace_guest")))) becomeGuest(offer);
  world.outdate();
}

/** @param {World} world */
async function showMoveLink(world) {
  const page = `${location.origin}${BASE}/play${world.id ? `?${new URLSearchParams({ campaign: world.id })}` : ""}`, link = `${page}#token=${token()}`;
  const field = Object.assign(/** @type {HTMLInputElement} */ (byId("move-link")), { value: link });
  byId("move-field").hidden = false;
  field.select();
  picture("move-qr");
  // The link works without its picture.
  send(`/v1/me/qr?${new URLSearchParams({ page })}`).then((answer) => answer.blob()).then((image) => field.value === link && picture("move-qr", URL.createObjectURL(image)), () => {});
  write("move-note", await navigator.clipboard?.writeText(link).then(() => say("link_copied"), () => "") ?? "");
}

/** @param {World} world @param {import("./session.js").Provider[]} known */
function show(world, known) {
  const { campaign, joinProblem, progress: { isRejected } } = world, mayJoin = campaign?.guests || document.body.dataset.demoLat;
  const isShutOut = campaign && campaign.rounds.length > 0 && (token() ? isGuest() && !campaign.guests : !mayJoin);
  // What is only for members is not found by anyone else, and only OpenID Connect gives groups.
  const mayBeForMembers = (world.isUnknown || world.notice === "poster_needs_token") && !hasAccount() && known.some(({ kind }) => kind === "oidc");
  let note = "";
  if (isRejected) note = isFromApp() ? "refused_unauthorized" : "signed_out";
  else if (isShutOut || mayBeForMembers) note = known.length ? "sign_in_to_play" : "no_token";
  else if (joinProblem && !token()) note = "join_later";
  write("token-note", say(note));
  byId("start-afresh").hidden = note !== "signed_out";
  byId("top-sign-in").hidden = note !== "sign_in_to_play";
  for (const holder of document.querySelectorAll(".sign-in")) {
    fill(holder, known.map((provider) => Object.assign(button("primary", () => signIn(provider, world.id ?? ""), say("sign_in_with", { provider: provider.name === "WeChat" ? say("wechat") : provider.name })), { type: "button" })));
  }
  byId("account").hidden = !token();
  write("who", say(isGuest() ? "you_are_a_guest" : "you_are_signed_in"));
  write("player-id", playerId());
  byId("guest-only").hidden = !isGuest();
  if (!/** @type {HTMLInputElement} */ (byId("move-link")).value.endsWith(`=${token()}`)) { // it is another guest's
    byId("move-field").hidden = true;
    write("move-note", "");
  }
  byId("guest-sign-in").hidden = !known.length;
  byId("sign-out").hidden = isGuest() || isFromApp();
}
