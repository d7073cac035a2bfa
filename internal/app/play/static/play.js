// The players' page. It knows the server only through the client API.
import { isSignedIn, pause, Problem, readPoint, signInAsGuest, takeToken } from "./play-api.js";
import { adoptBareKeys } from "./play-draws.js";
import { Nearby } from "./play-nearby.js";
import { Offers } from "./play-offers.js";
import { Envelope } from "./play-packet.js";
import { followDevice, metersBetween, Walker } from "./play-position.js";
import { byId, countdown, explain, length, say, write } from "./play-text.js";
import { Wallet } from "./play-wallet.js";
import { World } from "./play-world.js";

const RETRY_SECONDS = 5;

const { demoLat, demoLng } = document.body.dataset;
const world = new World(), nearby = new Nearby(world), envelope = new Envelope(world), wallet = new Wallet(world), offers = new Offers(world);
const query = new URLSearchParams(location.search);
/** The point that a poster's link names, until it has been offered. */
let poster = query.has("poi") ? { campaign: query.get("campaign") ?? "", task: query.get("task") ?? "", poi: query.get("poi") ?? "" } : undefined;
/** @type {import("./play-api.js").Fix | undefined} */
let fix;
/** Ends the wait for the next refresh. */
let refreshNow = () => {};

/** @param {import("./play-api.js").Fix} next */
function moveTo(next) {
  if (!fix) refreshNow();
  fix = next;
  write("position-note", "");
  if (fix.accuracy !== undefined) write("fix", say("accuracy", { distance: length(fix.accuracy) }));
  envelope.move(fix);
  nearby.show(fix);
}

function show() {
  const { district, packets, campaigns } = world;
  const campaign = world.campaign(packets?.[0]?.campaign ?? "") ?? campaigns.find(({ live }) => live) ?? campaigns[0];
  if (campaign) write("name", document.title = campaign.name);
  write("banner", typeof campaign?.params.banner === "string" ? campaign.params.banner : "");
  write("count-label", district ? say("remaining_in", { district: district.name }) : say("around"));
  write("count", (district?.remaining ?? packets?.length)?.toLocaleString(document.documentElement.lang) ?? "–");
  write("token-note", world.triesProblem?.status === 401 ? say("refused_unauthorized") : isSignedIn() ? "" : say("no_token"));
  tick();
  offers.show();
  if (fix) nearby.show(fix);
}

function tick() {
  const { label, at } = world.deadline;
  write("countdown-label", say(at < Infinity ? label : "no_round"));
  write("countdown", at < Infinity ? countdown(at - world.now) : "–");
}

/** @param {boolean} open */
function showWallet(open) {
  byId("wallet").hidden = !open;
  byId("nearby").hidden = open;
  byId("wallet-tab").ariaPressed = `${open}`;
  byId("nearby-tab").ariaPressed = `${!open}`;
  if (open) wallet.load();
}

function walkByClicking() {
  const walker = new Walker({ lat: Number(demoLat), lng: Number(demoLng) }, moveTo);
  /** @type {Walker["walk"]} */
  const walk = (goal, onArrival) => {
    nearby.following = true;
    walker.walk(goal, onArrival);
  };
  nearby.onGround = walk;
  nearby.onPacket = (packet) => {
    if (metersBetween(walker.at, packet) <= world.about(packet).reachMeters) envelope.show(packet);
    else walk(packet, () => envelope.show(packet));
  };
}

/** Throws if the server is away, so that the next refresh tries again. */
async function offerPoster() {
  if (!poster) return;
  try {
    envelope.show(await readPoint(poster), query.get("code") ?? "");
  } catch (error) {
    const problem = Problem.of(error);
    if (problem.mayHaveDrawn || problem.waitSeconds) throw problem;
    // Without a token, a point that is only for some groups is not found either.
    write("poster-note", isSignedIn() ? explain(problem, world.now) : say("poster_needs_token"));
  }
  poster = undefined;
}

/** Returns the seconds until the next time. */
async function refresh() {
  try {
    // A restarted demo does not accept the tokens of earlier guests.
    if (demoLat && (!isSignedIn() || world.triesProblem?.status === 401)) await signInAsGuest();
    const seconds = await world.refresh(fix);
    await offerPoster();
    write("server-note", "");
    envelope.recover();
    return seconds;
  } catch (error) {
    write("server-note", say("offline"));
    return Math.max(RETRY_SECONDS, Problem.of(error).waitSeconds);
  }
}

function start() {
  adoptBareKeys(); // before a link's token replaces that of the player who owns the keys
  if (takeToken()) adoptBareKeys();
  addEventListener("online", () => refreshNow());
  addEventListener("hashchange", () => takeToken() && location.reload());
  byId("nearby-tab").onclick = () => showWallet(false);
  byId("wallet-tab").onclick = byId("to-wallet").onclick = () => showWallet(true);
  nearby.onPacket = offers.onOffer = (point) => envelope.show(point);
  envelope.onDrawn = ({ campaign }) => {
    Promise.all([world.readTries(campaign), world.readItems()]).then(show);
    if (!byId("wallet").hidden) wallet.load();
  };
  if (demoLat) walkByClicking();
  else followDevice(moveTo, (trouble) => write("position-note", say(trouble)));
  setInterval(tick, 250);
  keepFresh();
}

async function keepFresh() {
  const woken = new Promise((done) => { refreshNow = () => done(undefined); });
  const seconds = document.hidden ? 1 : await refresh();
  show();
  Promise.race([pause(1000 * seconds), woken]).then(keepFresh);
}

start();
