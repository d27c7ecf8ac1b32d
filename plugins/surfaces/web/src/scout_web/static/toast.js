// Says what has happened, and to which post. The message fades, but Undo stays at hand.

const toast = document.getElementById("toast");
const line = toast.querySelector("p");
let timer;

const element = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });

/** A message that was written for a terminal has `this` for code. */
export const withCode = (message) =>
  message.split("`").map((part, index) => (index % 2 ? element("code", part) : part));

export function say(message, card, failed = false) {
  toast.classList.toggle("error", failed);
  line.replaceChildren(...withCode(message), ...(card ? [element("bdi", card.dataset.name)] : []));
  clearTimeout(timer);
  if (!failed) timer = setTimeout(() => line.replaceChildren(), 6000);
}

export const complain = (error) => say(error.message, null, true);
