// The causal form and its editor. What is typed there lasts until it is saved or given up.

import { showVerdict } from "./gates.js";
import { standing } from "./grades.js";
import { signingIn } from "./server.js";
import { withCode } from "./toast.js";

const dialog = document.getElementById("cause");
const form = dialog.querySelector("form");
const fields = form.elements;
const problem = form.querySelector("[role=alert]");
const dimensions = [...fields.dimensions];

let card, handlers, timer, saving;

// The tab's storage outlasts a reload and a sign-in, and this key outlasts a rescore.
const keyOf = (card) => `cause ${card.dataset.candidate}`;
export const hasUnsavedCause = (card) => keyOf(card) in sessionStorage;

/** Ask why a card fails. `onSave` gets the answer, and the form stays until that has succeeded. */
export function askCause(forCard, { editing, ...callbacks }) {
  [card, handlers] = [forCard, callbacks];
  const given = { ...standing(card), ...JSON.parse(sessionStorage.getItem(keyOf(card))) };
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
  if (editing) showVerdict(card, fields.edited_text.value);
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

function entered() {
  const data = new FormData(form);
  const written = [...data].filter(([, value]) => value.trim());
  return { ...Object.fromEntries(written), dimensions: data.getAll("dimensions") };
}

function close() {
  sessionStorage.removeItem(keyOf(card));
  dialog.close();
}

function giveUp(event) {
  event.preventDefault();
  if (!hasUnsavedCause(card) || confirm("Discard what you have typed?")) close();
}

form.addEventListener("change", showDetails);

form.addEventListener("input", ({ target }) => {
  const typed = target.matches("textarea, input:not([type])") || hasUnsavedCause(card);
  if (typed) sessionStorage.setItem(keyOf(card), JSON.stringify(entered()));
  if (target !== fields.edited_text) return;
  clearTimeout(timer);
  timer = setTimeout(() => showVerdict(card, target.value), 120);
});

dialog.addEventListener("cancel", giveUp);
fields.cancel.addEventListener("click", giveUp);

dialog.addEventListener("keydown", (event) => {
  if (event.isComposing) return;
  if (event.key === "Escape") giveUp(event); // A browser lets `cancel` be refused only once.
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey || event.target.matches("input"))) {
    event.preventDefault();
    form.requestSubmit();
  }
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (saving) return;
  saving = true;
  try {
    const { relevant, ...grade } = entered();
    if (grade.edited_text?.trim() === card.dataset.drafted) {
      throw new Error("The reply is unchanged. Edit it, or cancel.");
    }
    const answer = {
      relevant: relevant && relevant === "true",
      grade: { ...grade, action_judgment: "fail" },
    };
    await handlers.onSave(answer);
    close();
    handlers.onSaved(answer);
  } catch (error) {
    problem.replaceChildren(...withCode(error.message));
    problem.hidden = false;
  }
  saving = false;
});

addEventListener("beforeunload", (event) => {
  if (dialog.open && hasUnsavedCause(card) && !signingIn) event.preventDefault();
});
