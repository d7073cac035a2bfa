// Starts the players' page. It knows the server only through the client API.
//
// A browser fetches six files at a time, and on a slow line each six cost half a second.
// So this module and its five imports ask the server first, and the views follow as they arrive.
import { Problem, readPlace } from "./api.js";
import { needsPosition, stampTasks } from "./campaign.js";
import { hasAccount, join, playerId, takeLink, token } from "./session.js";
import { USUAL_SECONDS, World } from "./world.js";

const { campaign: named, needsPosition: asksAtOnce, demoLat } = document.body.dataset;
const world = new World(named);
const MOST_RELOADS = 3;
/** A browser never asks twice for a module that failed to load. */
let lacksView = false;
let isPosterRefused = false;

/** Keeps a poster's point and code for this tab, through a reload or a sign-in. They leave the address, which a player may share. */
function takePoster() {
  const address = new URL(location.href), [campaign, task, poi, code] = ["campaign", "task", "poi", "code"].map((name) => address.searchParams.get(name));
  if (poi === null) return;
  sessionStorage.setItem("poster", JSON.stringify({ campaign, task, poi }));
  if (code) sessionStorage.setItem(`code:${campaign}/${task}/${poi}`, code);
  for (const name of ["task", "poi", "code"]) address.searchParams.delete(name);
  history.replaceState(history.state, "", address);
}

/** Throws if the server is away, so that the next refresh tries again. */
async function offerPoster() {
  const poster = JSON.parse(sessionStorage.getItem("poster") ?? "null");
  if (!poster || isPosterRefused || world.picked || poster.campaign !== world.id) return;
  try {
    world.update({ picked: await readPlace(poster) });
  } catch (error) {
    const problem = Problem.of(error);
    if (problem.mayHaveDrawn || problem.waitSeconds) throw problem;
    isPosterRefused = true;
    // A point that is only for some groups is not found either, so the poster waits for a sign-in.
    if (hasAccount()) sessionStorage.removeItem("poster");
    world.update({ notice: hasAccount() ? "poster_is_old" : "poster_needs_token" });
  }
}

/** Never under the player's hands, and not for ever: a module may be blocked for good. */
function reloadForViews() {
  const reloads = Number(sessionStorage.getItem("reloads"));
  if (reloads >= MOST_RELOADS || document.querySelector("dialog[open]")) return;
  sessionStorage.setItem("reloads", `${reloads + 1}`);
  location.reload();
}

/** Returns the seconds until the next time. */
async function refresh() {
  try {
    const [seconds] = await Promise.all([world.refresh(), offerPoster()]);
    if (lacksView) reloadForViews();
    world.update({ problem: undefined });
    const { campaign } = world, before = token();
    if (campaign) await join(campaign).then(() => world.update({ joinProblem: undefined }), (error) => world.update({ joinProblem: Problem.of(error) }));
    if (before !== token()) await world.progress.catchUp();
    return Math.max(seconds, world.joinProblem?.waitSeconds ?? 0);
  } catch (error) {
    world.update({ problem: Problem.of(error) });
    return Math.max(USUAL_SECONDS, Problem.of(error).waitSeconds);
  } finally {
    world.update({ refreshes: world.refreshes + 1 });
  }
}

async function keepFresh() {
  for (;;) await world.rest(async () => (document.hidden ? USUAL_SECONDS : refresh()));
}

function followDevice() {
  if (!isSecureContext) return world.update({ positionTrouble: "insecure" });
  world.update({ positionTrouble: "locating" });
  navigator.geolocation.watchPosition(
    ({ coords }) => world.update({ fix: { lat: coords.latitude, lng: coords.longitude, accuracy: coords.accuracy }, positionTrouble: "" }),
    (error) => world.update({ positionTrouble: error.code === error.PERMISSION_DENIED ? "denied" : "no_fix" }),
    { enableHighAccuracy: true, maximumAge: 5000, timeout: 30_000 },
  );
}

/** Calls act once, as soon as the world meets a condition. @param {() => unknown} holds @param {() => void} act */
function once(holds, act) {
  let isDone = false;
  world.watch(() => {
    if (isDone || !holds()) return;
    isDone = true;
    act();
  });
}

/** Fetches modules side by side, in this order, where imports would find them one by one. @param {string[]} names */
function fetchModules(...names) {
  document.head.append(...names.map((name) => Object.assign(document.createElement("link"), { rel: "modulepreload", href: new URL(`${name}.js`, import.meta.url) })));
}

/** @param {Promise<{mount: (world: World) => void}>[]} views */
function mount(...views) {
  for (const view of views) view.then((loaded) => loaded.mount(world), (error) => {
    if (!(error instanceof TypeError)) throw error;
    lacksView = true; // it could not be fetched
  });
}

/** The first four leave two places for the campaign and the packets. */
function loadViews() {
  fetchModules("dom", "text", "geometry", ...(sessionStorage.getItem("poster") ? ["packet", "draws"] : []), "nearby");
  mount(import("./nearby.js"), ...(demoLat ? [import("./demo.js")] : []));
  once(() => world.campaign ?? world.choices ?? world.problem ?? world.isUnknown, () => {
    fetchModules("frame", "ground", "map", "map-gestures", "map-layers", "map-projection", "map-tiles", "marks", "overview", "packet", "draws", "card", "lists");
    mount(import("./frame.js"), import("./ground.js"), import("./packet.js"), import("./card.js"), import("./wallet.js"), import("./account.js"),
      import("./guide.js"), import("./places.js"), import("./rules.js"), import("./camera.js"));
  });
}

function chooseFirstView() {
  const { campaign } = world, view = world.view ?? (campaign && stampTasks(campaign).length && !needsPosition(campaign) ? "card" : "nearby");
  history.replaceState({ view }, "");
  world.update({ view });
}

/** The tabs work from the start, so that no tap is lost while the views are on their way. */
function wireTabs() {
  for (const tab of document.querySelectorAll("nav button")) {
    const view = /** @type {import("./world.js").View} */ (tab.id.replace("-tab", ""));
    tab.addEventListener("click", () => {
      if (view === "nearby" && world.campaign) world.update({ wantsPosition: true });
      world.go(view);
    });
  }
  // The camera starts only at a tap.
  const restore = () => world.update({ view: history.state?.view === "camera" ? "nearby" : history.state?.view ?? world.view });
  addEventListener("popstate", restore);
  restore();
  world.watch(() => { document.body.dataset.view = world.view ?? ""; });
}

function start() {
  world.formerPlayer = playerId();
  takeLink();
  takePoster();
  addEventListener("hashchange", () => takeLink() && location.reload());
  addEventListener("online", () => world.outdate());
  // Each poster that a phone's camera scans opens a tab of its own, in which the player may have played meanwhile.
  document.addEventListener("visibilitychange", () => document.hidden || world.outdate());

  wireTabs();
  world.update({ wantsPosition: asksAtOnce !== undefined });
  once(() => world.campaign ?? world.choices ?? world.isUnknown, chooseFirstView);
  once(() => !demoLat && (world.wantsPosition || (world.campaign && needsPosition(world.campaign))), followDevice);
  once(() => world.fix, () => world.readSurroundings().catch(() => world.outdate()));
  keepFresh();
  loadViews();
}

start();
