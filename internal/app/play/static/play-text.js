// Formats texts, and writes them to the page.

const LANGUAGE = document.documentElement.lang;
const TEXTS = new Map([...document.querySelectorAll("data")].map((text) => [text.value, text.textContent ?? ""]));
// Decimals are listed here, since an award outlives its campaign's listing and browsers differ from ISO 4217.
const WHOLE_CURRENCIES = "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX VND VUV XAF XOF XPF";
const THOUSANDTH_CURRENCIES = "BHD IQD JOD KWD LYD OMR TND";

/** Returns "" for an unknown key. @param {string} key @param {Record<string, string | number>} [values] */
export function say(key, values = {}) {
  return (TEXTS.get(key) ?? "").replace(/\{(\w+)\}/g, (_, name) => values[name].toLocaleString(LANGUAGE));
}

/** @param {number} value @param {string} unit @param {"short" | "long"} unitDisplay */
function measure(value, unit, unitDisplay = "short") {
  return value.toLocaleString(LANGUAGE, { style: "unit", unit, unitDisplay, maximumFractionDigits: 1 });
}

/** @param {number} meters */
export function length(meters) {
  return meters < 1000 ? measure(Math.ceil(meters), "meter") : measure(meters / 1000, "kilometer");
}

/** @param {import("./play-api.js").Award} award */
export function money({ amount = 0, currency = "" }) {
  const decimals = WHOLE_CURRENCIES.includes(currency) ? 0 : THOUSANDTH_CURRENCIES.includes(currency) ? 3 : 2;
  return (amount / 10 ** decimals).toLocaleString(LANGUAGE, {
    style: "currency", currency, currencyDisplay: "narrowSymbol", minimumFractionDigits: decimals, maximumFractionDigits: decimals,
  });
}

/** @param {string | number} time */
export function moment(time) {
  return new Date(time).toLocaleString(LANGUAGE, { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });
}

/** @param {number} millis */
export function countdown(millis) {
  const rounded = Math.max(0, Math.ceil(millis / 1000)) * 1000;
  const days = Math.floor(rounded / 86_400_000), time = new Date(rounded).toISOString().slice(11, 19);
  return days ? say("days", { days, time }) : time;
}

/** Says what went wrong, and when to come back. @param {import("./play-api.js").Problem} problem @param {number} now */
export function explain({ code, distance, waitSeconds }, now) {
  const cause = say(`refused_${code}`, { distance: length(distance) }) || say("refused");
  if (!waitSeconds) return cause;
  if (waitSeconds > 3600) return `${cause} ${say("come_back_at", { time: moment(now + waitSeconds * 1000) })}`;
  const wait = waitSeconds < 120 ? measure(waitSeconds, "second", "long") : measure(Math.ceil(waitSeconds / 60), "minute", "long");
  return `${cause} ${say("come_back", { wait })}`;
}

/** @param {string} id */
export function byId(id) { return /** @type {HTMLElement} */ (document.getElementById(id)); }

/** Skips an unchanged text, or a screen reader would say it again. @param {string} id @param {string} text */
export function write(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/** Hides the image while it has nothing to show. @param {string} id @param {string} [url] */
export function picture(id, url) {
  const image = /** @type {HTMLImageElement} */ (byId(id));
  image.hidden = true;
  if (url) Object.assign(image, { onload: () => { image.hidden = false; }, src: url });
}

/** @param {string} tag @param {string} className @param {(Node | string)[]} children */
export function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** The parts of a row in a list. @param {string} icon A class. @param {string} title @param {string} detail @param {string} [image] */
export function entry(icon, title, detail, image) {
  const sign = element("span", `icon ${icon}`);
  if (image) {
    const loading = Object.assign(new Image(), { alt: "", src: image });
    loading.onload = () => sign.append(loading);
  }
  return [sign, element("span", "words", element("b", "", title), element("small", "", detail))];
}
