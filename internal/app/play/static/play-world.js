// What the server says is around the player.
import { call, idOf, isSignedIn, Problem } from "./play-api.js";
import { metersBetween } from "./play-position.js";

/** @typedef {import("./play-api.js").Campaign} Campaign */
/** @typedef {import("./play-api.js").Packet} Packet */
/** @typedef {import("./play-api.js").Position} Position */

const SEARCH_METERS = 2000;
const MOST_PACKETS = 120;
const CAMPAIGNS_MILLIS = 60_000;
const SAME_PLACE_METERS = 200;

export class World {
  /** @type {Campaign[]} */ campaigns = [];
  /** @type {import("./play-api.js").District | undefined} */ district;
  /** Why the player's tries could not be read. @type {Problem | undefined} */ triesProblem;
  /** @type {Packet[] | undefined} */ #packets;
  /** @type {Map<string, Set<string>>} The packets without a try left, by campaign. */ #opened = new Map();
  /** @type {import("./play-api.js").Stack[]} Read only while some task needs items. */ #stacks = [];
  /** @type {Position | undefined} */ #outsideDistricts;
  #clockAheadMillis = 0;
  #campaignsDue = 0;

  /** By the server's clock: a phone's may be wrong. */
  get now() { return Date.now() + this.#clockAheadMillis; }

  /** The packets that can still be opened; undefined before the first answer. */
  get packets() { return this.#packets?.filter((packet) => !this.#opened.get(packet.campaign)?.has(idOf(packet))); }

  /** The open tasks that are claimed anywhere, and at which the player has a try left. @returns {import("./play-api.js").Point[]} */
  get offers() {
    const isOpen = (/** @type {import("./play-api.js").Round} */ { start, end }) => Date.parse(start) <= this.now && this.now < Date.parse(end);
    return this.campaigns.filter(({ live }) => live).flatMap(({ id: campaign, tasks, rounds }) => tasks
      .filter((task) => task.claim.includes("anywhere") && !task.paused && isOpen(task) && (task.rounds ?? rounds).some(isOpen))
      .map(({ id: task }) => ({ campaign, task, poi: "", name: "" }))
      .filter((point) => !this.#opened.get(campaign)?.has(idOf(point))));
  }

  /** The start of the next round or, failing that, the end of the open one. */
  get deadline() {
    const rounds = this.campaigns.flatMap((campaign) => campaign.rounds), here = this.district?.next_round;
    const start = this.#first((here && Date.parse(here.start) > this.now ? [here] : rounds).map((round) => round.start));
    return start < Infinity ? { label: "next_round", at: start } : { label: "round_ends", at: this.#first(rounds.map((round) => round.end)) };
  }

  /** @param {string} id */
  campaign(id) { return this.campaigns.find((campaign) => campaign.id === id); }

  /** Names a campaign's open round by its start; "" between rounds. @param {string} id */
  round(id) {
    return this.campaign(id)?.rounds.find(({ start, end }) => Date.parse(start) <= this.now && this.now < Date.parse(end))?.start ?? "";
  }

  /** @param {import("./play-api.js").Point} packet */
  about(packet) {
    const campaign = this.campaign(packet.campaign), task = campaign?.tasks.find(({ id }) => id === packet.task);
    const describe = (/** @type {import("./play-api.js").ItemCount} */ { prize, count }) =>
      ({ name: this.prize({ ...packet, prize })?.name ?? prize, count, held: this.held({ ...packet, prize }) });
    const costs = (task?.costs ?? []).map(describe);
    return {
      taskName: task?.name ?? "", merchant: campaign?.merchants.find(({ id }) => id === task?.merchant),
      reachMeters: task?.claim_radius ?? campaign?.claim_radius ?? 0,
      needsPosition: task?.claim.includes("near") ?? true, needsCode: task?.claim.includes("scan") ?? false,
      costs, needs: [...(task?.requires ?? []).map(describe), ...costs],
    };
  }

  /** @param {{campaign: string, prize: string}} item */
  held({ campaign, prize }) { return this.#stacks.find((stack) => stack.campaign === campaign && stack.prize === prize)?.count ?? 0; }

  /** Whether a task of the campaign takes items, so that a player may hold fewer than they have won. @param {string} id */
  takesItems(id) { return this.campaign(id)?.tasks.some(({ costs, requires }) => costs ?? requires) ?? false; }

  /** @param {{campaign: string, prize: string}} award */
  prize({ campaign, prize }) { return this.campaign(campaign)?.prizes.find(({ id }) => id === prize); }

  /** @param {{campaign: string, merchant?: string}} award */
  merchant({ campaign, merchant }) { return this.campaign(campaign)?.merchants.find(({ id }) => id === merchant); }

  /** Returns the seconds to wait before asking again. @param {Position} [position] @returns {Promise<number>} */
  async refresh(position) {
    const dueInMillis = this.#campaignsDue - this.now; // too long if the phone's clock was set back
    if (dueInMillis <= 0 || dueInMillis > CAMPAIGNS_MILLIS) await this.readCampaigns().then(() => this.readItems());
    await Promise.all([...new Set(this.offers.map(({ campaign }) => campaign))].filter((id) => !this.#opened.has(id)).map((id) => this.readTries(id)));
    if (!position) return 5;
    const here = `lat=${position.lat.toFixed(6)}&lng=${position.lng.toFixed(6)}`;
    /** @type {[{points: Packet[], refresh_after: number}, void]} */
    const [nearby] = await Promise.all([call(`/v1/nearby?${here}&radius=${SEARCH_METERS}&limit=${MOST_PACKETS}`), this.#readDistrict(position, here)]);
    const campaigns = [...new Set(nearby.points.map((packet) => packet.campaign))];
    if (campaigns.some((id) => !this.campaign(id)?.live)) await this.readCampaigns();
    await Promise.all(campaigns.filter((id) => !this.#opened.has(id)).map((id) => this.readTries(id)));
    this.#packets = nearby.points;
    return nearby.refresh_after;
  }

  /** The map does not depend on it, so it never throws. @param {string} campaign */
  async readTries(campaign) {
    if (!isSignedIn()) return;
    try {
      /** @type {{tries: {task: string, poi: string, left: number}[]}} */
      const { tries } = await call(`/v1/me/tries?campaign=${campaign}`);
      this.#opened.set(campaign, new Set(tries.filter(({ left }) => left <= 0).map((tried) => idOf({ campaign, ...tried }))));
      this.triesProblem = undefined;
    } catch (error) {
      this.triesProblem = Problem.of(error);
    }
  }

  /** The server may grant items at any time, so they are read again before they matter. It never throws. */
  async readItems() {
    if (!isSignedIn() || !this.campaigns.some(({ id }) => this.takesItems(id))) return;
    this.#stacks = await call("/v1/me/items").then(({ items }) => items, () => this.#stacks);
  }

  /** Also sets the clock. */
  async readCampaigns() {
    const { campaigns, server_time: time } = await call("/v1/campaigns");
    this.#clockAheadMillis = Date.parse(time) - Date.now();
    for (const id of this.#opened.keys()) {
      // Each round brings new tries.
      const round = campaigns.find((/** @type {Campaign} */ campaign) => campaign.id === id)?.rounds[0];
      if (round?.start !== this.campaign(id)?.rounds[0]?.start) this.#opened.delete(id);
    }
    this.campaigns = campaigns;
    const edges = this.campaigns.flatMap(({ rounds }) => rounds.flatMap((round) => [round.start, round.end]));
    this.#campaignsDue = Math.min(this.now + CAMPAIGNS_MILLIS, this.#first(edges) + 1000);
  }

  /** @param {Position} position @param {string} query */
  async #readDistrict(position, query) {
    if (this.#outsideDistricts && metersBetween(position, this.#outsideDistricts) < SAME_PLACE_METERS) return;
    try {
      [this.district, this.#outsideDistricts] = [await call(`/v1/district?${query}`), undefined];
    } catch (error) {
      if (Problem.of(error).code !== "not_found") throw error;
      [this.district, this.#outsideDistricts] = [undefined, position];
    }
  }

  /** Returns the earliest time that is still to come. @param {string[]} times */
  #first(times) { return Math.min(...times.map(Date.parse).filter((time) => time > this.now)); }
}
