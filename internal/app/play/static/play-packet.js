// The dialog in which a packet is opened.
import { idOf, isSignedIn, pause, Problem, readPoint } from "./play-api.js";
import { Draws, forget } from "./play-draws.js";
import { metersBetween } from "./play-position.js";
import { byId, element, explain, length, moment, money, picture, say, write } from "./play-text.js";

/** @typedef {import("./play-api.js").Award} Award */
/** @typedef {import("./play-api.js").Fix} Fix */
/** @typedef {Point | import("./play-api.js").Packet} Packet A task that is claimed anywhere has no position. */
/** @typedef {import("./play-api.js").Point} Point */

// The seal's animation runs at least once, however quick the answer.
const SUSPENSE_MILLIS = 600;

export class Envelope {
  /** Called when a draw has ended, with any outcome. @type {(point: Point) => void} */ onDrawn = () => {};

  #dialog = /** @type {HTMLDialogElement} */ (byId("packet"));
  #code = /** @type {HTMLInputElement} */ (byId("poster-code"));
  /** @type {Packet | undefined} */ #packet;
  /** @type {Fix | undefined} */ #fix;
  #draws;
  #isRecovering = false;

  /** @param {import("./play-world.js").World} world */
  constructor(world) {
    this.world = world;
    this.#draws = new Draws(world);
    byId("open").onclick = () => this.#open();
    this.#code.onkeydown = (event) => { if (event.key === "Enter" && ["sealed", "refused"].includes(this.#state)) this.#open(); };
    this.#dialog.onclose = () => this.recover();
  }

  get #state() { return this.#dialog.dataset.state ?? ""; }

  /** @param {string} state @param {string} [note] */
  #enter(state, note = "") {
    this.#dialog.dataset.state = state;
    write("packet-note", note);
  }

  /** One packet is opened at a time. @param {Packet} packet @param {string} [code] From its poster. */
  show(packet, code = "") {
    if (this.#state !== "opening") {
      this.#packet = packet;
      this.#code.value = code;
      this.#label(packet);
      this.#offer();
      this.#addDetails(packet);
    }
    this.#dialog.showModal();
  }

  /** Adds the place's address or clue, and what the player holds now. A packet opens without them too. @param {Packet} packet */
  async #addDetails(packet) {
    const [point] = await Promise.all([packet.poi ? readPoint(packet).catch(() => undefined) : undefined, this.world.readItems()]);
    if (packet !== this.#packet) return;
    byId("packet-details").replaceChildren(...Object.values(point?.attributes ?? {}).map((text) => element("p", "", text)));
    if (this.#isWaiting) this.#offer();
  }

  get #isWaiting() { return ["sealed", "barred"].includes(this.#state); }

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
    const { taskName, merchant, needsCode } = this.world.about(point);
    write("packet-task", taskName);
    write("packet-place", point.name);
    byId("packet-details").replaceChildren();
    byId("code-field").hidden = !needsCode;
    picture("packet-logo", merchant?.logo);
  }

  /** The seal appears as the player comes within reach. @param {Fix} fix */
  move(fix) {
    this.#fix = fix;
    if (this.#isWaiting) this.#offer();
  }

  #offer() {
    const packet = this.#packet;
    if (!packet) return;
    const { needsPosition, reachMeters, needs, costs } = this.world.about(packet);
    const short = needsPosition && this.#fix && "lat" in packet ? metersBetween(this.#fix, packet) - reachMeters : 0;
    const lacking = needs.filter(({ held, count }) => held < count).map(({ name, held, count }) => ({ name, count: count - held }));
    if (!isSignedIn()) this.#enter("barred", say("no_token"));
    else if (lacking.length) this.#enter("barred", say("lacking", { items: listItems(lacking) }));
    else if (needsPosition && !this.#fix) this.#enter("barred", byId("position-note").textContent || say("locating"));
    else if (short > 0) this.#enter("barred", say("more_steps", { distance: length(short) }));
    else this.#enter("sealed", costs.length ? say("costs", { items: listItems(costs) }) : "");
  }

  async #open() {
    const packet = this.#packet;
    if (!packet || this.#state === "opening") return;
    const { needsPosition, needsCode } = this.world.about(packet), code = this.#code.value.trim();
    if (needsCode && !code) {
      this.#enter("refused", say("type_code"));
      return this.#code.focus();
    }
    this.#enter("opening", say("opening"));
    try {
      const [result] = await Promise.all([this.#draws.open(packet, { ...(needsPosition && this.#fix), ...(needsCode && { code }) }), pause(SUSPENSE_MILLIS)]);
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
      award.test && say("test"),
      award.count && !isEarlier && !this.world.takesItems(award.campaign) && say("you_hold", { count: award.count }),
      !["won", "paying"].includes(award.status) && say(`status_${award.status}`),
    ];
    const lead = isEarlier ? say("won_earlier", { time: moment(award.won_at) }) : say("won");
    return [lead, isCash ? money(award) : award.name, details.filter(Boolean).join(" · ")];
  }
}

/** @param {{name: string, count: number}[]} items */
function listItems(items) { return items.map(({ name, count }) => `${name} × ${count}`).join(" · "); }
