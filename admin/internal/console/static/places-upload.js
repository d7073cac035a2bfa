// An upload, from choosing the file to confirming it.
import { MapView } from "./map.js";
import { asPoint, followDistricts, read } from "./places-map.js";

const FIRST_LOOK_MILLIS = 150;
const LOOK_MILLIS = 1000;

/** @param {HTMLElement} form */
export function watchSending(form) {
  const file = /** @type {HTMLInputElement} */ (form.querySelector("#file"));
  file.addEventListener("change", () => {
    file.setCustomValidity((file.files?.[0]?.size ?? 0) > Number(file.dataset.maxBytes) ? file.dataset.tooLarge ?? "" : "");
    file.reportValidity();
  });
  // The settings that are listed are those of one set.
  const set = form.querySelector("#set"), last = form.querySelector("#last-reading");
  if (set instanceof HTMLInputElement) set.addEventListener("input", () => last?.querySelector("ul")?.toggleAttribute("hidden", set.value !== set.defaultValue));
  /** @param {boolean} sending */
  const show = (sending) => {
    form.querySelector("#sending")?.toggleAttribute("hidden", !sending);
    form.querySelector("button")?.toggleAttribute("disabled", sending);
  };
  form.addEventListener("submit", () => show(true));
  addEventListener("pageshow", () => show(false));
}

/** Moves the bar, and loads the page again at the next stage. @param {HTMLElement} card */
export function watchUpload(card) {
  const look = async () => {
    const upload = await read(`/uploads/${card.dataset.upload}`).catch(() => undefined);
    if (upload && upload.stage !== card.dataset.stage) return location.replace(location.pathname);
    if (upload) {
      card.querySelector("progress")?.setAttribute("value", upload.progress.percent);
      card.querySelector("#queued")?.toggleAttribute("hidden", upload.progress.started);
    }
    setTimeout(look, LOOK_MILLIS);
  };
  setTimeout(look, FIRST_LOOK_MILLIS);
}

/** @param {HTMLElement} holder */
export async function showFindings(holder) {
  const map = new MapView(holder), { findings } = await read(`/uploads/${holder.dataset.upload}`);
  if (!findings.bounds) return;
  if (findings.outlines) map.districts = findings.outlines;
  else map.onSettle = followDistricts(map);
  map.points = findings.preview?.sample.map(asPoint) ?? [];
  map.fit(findings.bounds);
  map.onSettle();
}

/** Confirming imports what was checked, so changed settings must be checked first. @param {HTMLElement} form */
export function guardConfirmation(form) {
  form.addEventListener("input", () => {
    document.getElementById("confirm")?.setAttribute("disabled", "");
    document.getElementById("changed")?.removeAttribute("hidden");
    document.getElementById("recheck")?.classList.add("primary");
  });
}
