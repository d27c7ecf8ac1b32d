// The keyboard, on every page. A key presses whatever has it as `data-key`: in the open dialog,
// or else in the current card, or else outside the cards. j and k choose the current card.

import { cards, inView, move } from "./cursor.js";
import { say } from "./toast.js";

const isTyping = (element) =>
  element.matches("textarea, select, input:not([type=checkbox], [type=radio])");

function controlFor(key, dialog) {
  const selector = `[data-key="${CSS.escape(key)}"]`;
  if (dialog) return dialog.querySelector(selector);
  return (
    inView()?.querySelector(selector) ??
    document.querySelector(`${selector}:not(.card *, dialog *)`)
  );
}

function press(control) {
  if (control.matches("input, select, summary")) control.focus();
  if (control.matches("select")) control.showPicker?.();
  if (!isTyping(control)) control.click();
}

/** A card's key that did nothing says so, or the operator would think that it had worked. */
function excuse(key) {
  const meaning = document.querySelector(`[data-card-key="${CSS.escape(key)}"]`)?.textContent;
  if (!meaning || !cards().length) return;
  if (!inView()) say("No post is chosen. Press j or k to choose one.");
  else if (key === "c") say("Nothing was copied: this post has no reply to send.", inView(), true);
  else say(`“${meaning}” does not apply to this post.`, inView());
}

let prefix = "";

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const dialog = [...document.querySelectorAll("dialog[open]")].at(-1);
  if (isTyping(event.target)) {
    if (event.key === "Escape" && !dialog) {
      event.preventDefault();
      event.target.blur();
    }
    return;
  }
  const key = prefix + event.key;
  prefix = key === "g" ? "g " : "";
  const step = !dialog && { j: 1, k: -1 }[key];
  // A key that is held down may run through the posts, but must not grade them all.
  if (event.repeat && !step) return;
  const control = !step && controlFor(key, dialog);
  if (step) move(step);
  else if (control) press(control);
  else return dialog || excuse(key);
  event.preventDefault();
});
