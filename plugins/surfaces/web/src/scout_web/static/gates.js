// Shows the gates' verdict on a reply while it is being typed.

import { send } from "./writes.js";

const gates = document.querySelector(".gates");
let latest;

export async function showVerdict(card, text) {
  const mine = (latest = send(card, "check", { text }));
  const verdict = await mine.catch((error) => ({ violations: [error] }));
  if (mine !== latest) return;
  const { passed, violations, length, limit, unit } = verdict;
  const objection = limit ? "The gates would block this" : "The gates could not be asked";
  gates.classList.toggle("passed", Boolean(passed));
  gates.querySelector("b").textContent = passed ? "Passes the gates" : objection;
  gates.querySelector(".length").textContent = limit ? `${length} of ${limit} ${unit}` : "";
  gates.querySelector("ul").replaceChildren(...violations.slice(0, 5).map(item));
}

function item({ message, offending_text: text }) {
  const quoted = text && !message.includes(text) ? ` “${text.slice(0, 160)}”` : "";
  return Object.assign(document.createElement("li"), { textContent: message + quoted });
}
