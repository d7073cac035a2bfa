// The till: scans a coupon's QR code where the browser can, and keeps a double tap from redeeming twice.

/** @typedef {{detect(video: HTMLVideoElement): Promise<{rawValue: string}[]>}} Detector */

const pauseMillis = 150;
/** After a minute the camera is let go, to spare the battery. */
const maxLooks = 400;

const Detector = /** @type {(new () => Detector) | undefined} */ (Reflect.get(window, "BarcodeDetector"));
const button = /** @type {HTMLButtonElement} */ (document.getElementById("scan"));
const video = /** @type {HTMLVideoElement} */ (document.getElementById("camera"));
const field = /** @type {HTMLInputElement} */ (document.getElementById("code"));
const failure = /** @type {HTMLElement} */ (document.getElementById("no-camera"));

let scanning = false;
let stopAsked = false;

/**
 * Looks through the camera until it sees a code, which it returns, or is stopped.
 * @param {Detector} detector
 */
async function look(detector) {
  const stream = await navigator.mediaDevices.getUserMedia({ video: { facingMode: "environment" } });
  try {
    video.srcObject = stream;
    video.hidden = false;
    video.scrollIntoView({ block: "nearest" });
    await video.play();
    for (let looks = 0; looks < maxLooks && !stopAsked; looks++) {
      const [found] = await detector.detect(video);
      if (found?.rawValue) return found.rawValue;
      await new Promise((resume) => setTimeout(resume, pauseMillis));
    }
    return "";
  } finally {
    for (const track of stream.getTracks()) track.stop();
    video.hidden = true;
  }
}

/**
 * Checks the code that the camera sees. Redeeming is left to the clerk.
 * @param {Detector} detector
 */
async function scan(detector) {
  const label = button.textContent;
  [scanning, stopAsked, failure.hidden, button.textContent] = [true, false, true, button.dataset.stop ?? ""];
  try {
    const code = await look(detector);
    if (code) {
      field.value = code;
      field.form?.requestSubmit();
    }
  } catch {
    failure.hidden = false;
  }
  [scanning, button.textContent] = [false, label];
}

if (Detector && navigator.mediaDevices) {
  button.hidden = false;
  button.addEventListener("click", () => {
    if (scanning) stopAsked = true;
    else void scan(new Detector());
  });
}

// The answer to a second tap would replace "redeemed" with "already used".
document.querySelector("form[data-once]")?.addEventListener("submit", (event) => {
  /** @type {SubmitEvent} */ (event).submitter?.setAttribute("disabled", "");
});
