// The dialog in which a packet is opened.
import { idOf, isSignedIn, pause, Problem } from "./play-api.js";
import { Draws, forget } from "./play-draws.js";
import { metersBetween } from "./play-position.js";
import { byId, explain, length, moment, money, picture, say, write } from "./play-text.js";

/** @typedef {import("./play-api.js").Award} Award */
/** @typedef {import("./play-api.js").Fix} Fix */
/** @typedef {import("./play-api.js").Packet} Packet */
/** @typedef {import("./play-api.js").Point} Point */

// The seal's animation runs at least once, however quick the answer.
const SUSPENSE_MILLIS = 600;

export class Envelope {
  /** Called when a draw has ended, with any outcome. @type {(point: Point) => void} */ onDrawn = () => {};

  #dialog = /** @type {HTMLDialogElement} */ (byId("packet"));
  /** @type {Packet | undefined} */ #packet;
  /** @type {Fix | undefined} */ #fix;
  #draws;
  #isRecovering = false;

  /** @param {import("./play-world.js").World} world */
  constructor(world) {
    this.world = world;
    this.#draws = new Draws(world);
    byId("open").onclick = () => this.#open();
    this.#dialog.onclose = () => this.recover();
  }

  get #state() { return this.#dialog.dataset.state ?? ""; }

  /** @param {string} state @param {string} [note] */
  #enter(state, note = "") {
    this.#dialog.dataset.state = state;
    write("packet-note", note);
  }

  /** One packet is opened at a time. @param {Packet} packet */
  show(packet) {
    if (this.#state !== "opening") {
      this.#packet = packet;
      this.#label(packet);
      this.#offer();
    }
    this.#dialog.showModal();
  }

  /** Shows a result that was lost on the way, if there is one. It never throws. */
  async recover() {
    if (this.#isRecovering) return;
    this.#isRecovering = true;
    const result = await this.#draws.recover((point) => this.#isFreeFor(point)).catch(() => undefined); // the next refresh asks again
    this.#isRecovering = false;
    if (!result || !this.#isFreeFor(result.pending.point)) return;
    this.#label(result.pending.point);
    this.#reveal(result);
    this.onDrawn(result.pending.point);
  }

  /** Whether a recovered result may be shown now: when no dialog is open, or in place of its own packet's refusal. @param {Point} point */
  #isFreeFor(point) {
    if (document.hidden || this.#state === "opening") return false;
    if (!this.#dialog.open) return !document.querySelector("dialog[open]");
    return this.#state === "refused" && this.#packet !== undefined && idOf(this.#packet) === idOf(point);
  }

  /** @param {Point} point */
  #label(point) {
    const { taskName, merchant } = this.world.about(point);
    write("packet-task", taskName);
    write("packet-place", point.name);
    picture("packet-logo", merchant?.logo);
  }

  /** The seal appears as the player comes within reach. @param {Fix} fix */
  move(fix) {
    this.#fix = fix;
    if (["sealed", "barred"].includes(this.#state)) this.#offer();
  }

  #offer() {
    if (!this.#packet || !this.#fix) return;
    const short = metersBetween(this.#fix, this.#packet) - this.world.about(this.#packet).reachMeters;
    if (!isSignedIn()) this.#enter("barred", say("no_token"));
    else if (short > 0) this.#enter("barred", say("more_steps", { distance: length(short) }));
    else this.#enter("sealed");
  }

  async #open() {
    const packet = this.#packet;
    if (!packet || !this.#fix || this.#state === "opening") return;
    this.#enter("opening", say("opening"));
    try {
      const [result] = await Promise.all([this.#draws.open(packet, this.#fix), pause(SUSPENSE_MILLIS)]);
      this.#reveal(result);
    } catch (error) {
      const problem = Problem.of(error);
      this.#enter("refused", problem.mayHaveDrawn ? say("unknown") : explain(problem, this.world.now));
      if (!this.#dialog.open) this.#dialog.showModal();
    }
    this.onDrawn(packet);
  }

  /** @param {import("./play-draws.js").Result} result */
  #reveal({ pending, award, isEarlier }) {
    const [lead, name, detail] = award ? this.#describe(award, isEarlier) : ["", say(isEarlier ? "missed_earlier" : "missed"), say("missed_more")];
    this.#enter(award ? "won" : "missed");
    this.#dialog.dataset.kind = award?.kind ?? "";
    write("prize-lead", lead);
    write("prize-name", name);
    write("prize-detail", detail);
    picture("prize-image", award && this.world.prize(award)?.image);
    if (!this.#dialog.open) this.#dialog.showModal();
    byId("go-on").focus();
    forget(pending);
  }

  /** For an earlier win, the count of its item and its status may have changed since. @param {Award} award @param {boolean} isEarlier */
  #describe(award, isEarlier) {
    const isCash = award.kind === "cash";
    const details = [
      isCash ? award.name : this.world.merchant(award)?.name,
      award.count && !isEarlier && say("you_hold", { count: award.count }),
      !["won", "paying"].includes(award.status) && say(`status_${award.status}`),
    ];
    const lead = isEarlier ? say("won_earlier", { time: moment(award.won_at) }) : say("won");
    return [lead, isCash ? money(award) : award.name, details.filter(Boolean).join(" · ")];
  }
}
