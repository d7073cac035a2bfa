// The packet in the player's hand.
import { draw, isSignedIn, pause, Problem } from "./play-api.js";
import { metersBetween } from "./play-position.js";
import { byId, explain, length, money, picture, say, write } from "./play-text.js";

/** @typedef {import("./play-api.js").Award} Award */
/** @typedef {import("./play-api.js").Fix} Fix */
/** @typedef {import("./play-api.js").Packet} Packet */

// The seal turns once, however quick the answer.
const SUSPENSE_MILLIS = 600;

export class Envelope {
  /** A draw has ended, in whatever way. @type {(packet: Packet) => void} */ onDrawn = () => {};

  #dialog = /** @type {HTMLDialogElement} */ (byId("packet"));
  /** @type {Packet | undefined} */ #packet;
  /** @type {Fix | undefined} */ #fix;

  /** @param {import("./play-world.js").World} world */
  constructor(world) {
    this.world = world;
    byId("open").onclick = () => this.#open();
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
      const { taskName, merchant } = this.world.about(packet);
      this.#packet = packet;
      write("packet-task", taskName);
      write("packet-place", packet.name);
      picture("packet-logo", merchant?.logo);
      this.#offer();
    }
    this.#dialog.showModal();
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
      const [{ award }] = await Promise.all([draw(packet, this.#fix), pause(SUSPENSE_MILLIS)]);
      this.#reveal(award);
    } catch (error) {
      const problem = Problem.of(error);
      this.#enter("refused", problem.leavesDoubt ? say("unknown") : explain(problem, this.world.now));
    }
    if (!this.#dialog.open) this.#dialog.showModal();
    this.onDrawn(packet);
  }

  /** @param {Award} [award] */
  #reveal(award) {
    const [lead, name, detail] = award ? [say("won"), ...this.#describe(award)] : ["", say("missed"), say("missed_more")];
    this.#enter(award ? "won" : "missed");
    this.#dialog.dataset.kind = award?.kind ?? "";
    write("prize-lead", lead);
    write("prize-name", name);
    write("prize-detail", detail);
    picture("prize-image", award && this.world.prize(award)?.image);
    byId("go-on").focus();
  }

  /** @param {Award} award */
  #describe(award) {
    if (award.kind === "cash") return [money(award), award.name];
    if (award.count) return [award.name, say("you_hold", { count: award.count })];
    return [award.name, this.world.merchant(award)?.name ?? ""];
  }
}
