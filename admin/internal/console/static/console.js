// What every page of the console does.

/**
 * Shows times in the reader's own zone.
 * @param {ParentNode} root
 */
export function localiseTimes(root) {
  for (const time of root.querySelectorAll("time")) {
    const moment = new Date(time.dateTime);
    time.title = moment.toString();
    time.textContent = moment.toLocaleString("sv"); // which writes 2027-02-01 12:00:00
  }
}

localiseTimes(document);

// A form or a button with data-confirm asks first.
document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? /** @type {HTMLFormElement} */ (event.target).dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// On a phone the menu scrolls sideways.
const current = document.querySelector(".side [aria-current]");
if (current instanceof HTMLElement) current.parentElement?.scrollTo({ left: current.offsetLeft - innerWidth / 3 });
