// The tasks that are claimed anywhere, such as a swap of cards, above the list of packets.
import { idOf } from "./play-api.js";
import { byId, element, entry, say } from "./play-text.js";

export class Offers {
  /** @type {(point: import("./play-api.js").Point) => void} */ onOffer = () => {};
  #shown = "";

  /** @param {import("./play-world.js").World} world */
  constructor(world) { this.world = world; }

  /** Leaves an unchanged list alone, so that neither the focus nor a tap is lost. */
  show() {
    const offers = this.world.offers.map((point) => ({ point, id: idOf(point), ...this.world.about(point) }));
    if (this.#shown === JSON.stringify(offers)) return;
    this.#shown = JSON.stringify(offers);
    byId("offers").replaceChildren(...offers.map(({ point, taskName, merchant, needs }) => {
      const progress = needs.map(({ name, held, count }) => `${name} ${Math.min(held, count)}/${count}`).join(" · ");
      const end = needs.every(({ held, count }) => held >= count) ? element("span", "end reach", say("in_reach")) : "";
      const button = element("button", "entry", ...entry("envelope golden", taskName, progress, merchant?.logo), end);
      return element("li", "", Object.assign(button, { onclick: () => this.onOffer(point) }));
    }));
  }
}
