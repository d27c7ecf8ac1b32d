// The causal form, with the editor and the gates' verdict on what is typed there.

import { post } from "./server.js";

const dialog = document.getElementById("cause");
const form = dialog.querySelector("form");
const fields = form.elements;
const gates = form.querySelector(".gates");
const problem = form.querySelector("[role=alert]");
const dimensions = [...fields.dimensions];

let card, save, timer, lastCheck;

/** Ask why a card fails. `onSave` gets the answer, and the form stays until that has succeeded. */
export function askCause(forCard, { editing, onSave }) {
  [card, save] = [forCard, onSave];
  const given = JSON.parse(card.dataset.grade);
  editing ||= Boolean(given.edited_text);
  form.reset();
  form.querySelector("h2").textContent = editing ? "Correct the draft" : "Why does it fail?";
  form.querySelector("blockquote").textContent = card.querySelector(".post").textContent;
  show(fields.correction, editing);
  show(fields.relevance, !editing);
  fill({
    ...given,
    edited_text: given.edited_text ?? card.dataset.drafted,
    dimensions: given.dimensions ?? (editing ? ["wording"] : []),
  });
  for (const option of fields.posture_should_have_been) {
    option.disabled = option.parentElement.hidden = option.value === card.dataset.posture;
  }
  problem.hidden = true;
  showDetails();
  dialog.showModal();
  (editing ? fields.edited_text : dimensions[0]).focus();
  if (editing) check();
}

function fill({ dimensions: chosen, ...others }) {
  for (const box of dimensions) box.checked = chosen.includes(box.value);
  for (const [name, value] of Object.entries(others)) {
    if (fields[name] && value !== null) fields[name].value = String(value);
  }
}

/** A disabled field is neither required nor sent. */
function show(fieldset, shown) {
  fieldset.hidden = fieldset.disabled = !shown;
}

function showDetails() {
  const chosen = dimensions.filter((box) => box.checked).map((box) => box.value);
  let explained = !fields.correction.disabled;
  for (const detail of form.querySelectorAll("[data-dimension]")) {
    const conditions = Object.entries(JSON.parse(detail.dataset.when));
    const applies = conditions.every(([name, value]) => fields[name].value === value);
    show(detail, applies && chosen.includes(detail.dataset.dimension));
    explained ||= !detail.hidden;
  }
  fields.failure_note.required = form.querySelector(".optional").hidden = !explained;
  dimensions[0].setCustomValidity(chosen.length ? "" : "Choose at least one.");
}

async function check() {
  const mine = (lastCheck = post(card.dataset.id, "check", { text: fields.edited_text.value }));
  const verdict = await mine.catch((error) => ({ violations: [error] }));
  if (mine !== lastCheck) return;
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

function answer() {
  const data = new FormData(form);
  const written = [...data].filter(([, value]) => value.trim());
  const { relevant = "true", ...grade } = Object.fromEntries(written);
  return {
    relevant: relevant === "true",
    grade: { ...grade, action_judgment: "fail", dimensions: data.getAll("dimensions") },
  };
}

form.addEventListener("change", showDetails);

fields.edited_text.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(check, 120);
});

dialog.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  if (event.ctrlKey || event.metaKey || event.target.matches("input")) {
    event.preventDefault();
    form.requestSubmit();
  }
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  try {
    const given = answer();
    if (given.grade.edited_text?.trim() === card.dataset.drafted) {
      throw new Error("The reply is unchanged. Edit it, or cancel.");
    }
    await save(given, () => dialog.close());
  } catch (error) {
    problem.textContent = error.message;
    problem.hidden = false;
  }
});
