// What the controls of a card do.

import { askCause, hasUnsavedCause } from "./cause.js";
import { cards, current, select } from "./cursor.js";
import { keepingCorrection, saveGrade, standing } from "./grades.js";
import { started } from "./paging.js";
import { complain, say } from "./toast.js";
import { inTurn, record, refresh, send, settle, write } from "./writes.js";

const list = document.getElementById("cards");
const ACCEPT = { action_judgment: "accept" };

/** A plugin may warn, with `data-warns`, of what finding fault with a card will bring about. */
const heeded = (card) =>
  [...card.querySelectorAll("[data-warns]")].every((each) => confirm(each.dataset.warns));

function grade(card, given, message) {
  settle(card);
  write([card], () => saveGrade(card, keepingCorrection(card, given), message));
}

function explain(card, editing) {
  function save({ relevant = standing(card).relevant, grade }) {
    return saveGrade(card, { relevant, grade }, `Saved the ${editing ? "correction" : "grade"}`);
  }
  askCause(card, {
    editing,
    onSave: (given) => inTurn(() => save(given)),
    // A corrected draft stays the current one, since copying it comes next.
    onSaved: (given) => (given.grade.edited_text ? select(card) : settle(card)),
  });
}

function toggle(button, affected, { action, field, messages }) {
  const on = button.ariaPressed !== "true";
  const set = (value) => send(affected[0], action, { [field]: value });
  if (on) settle(...affected);
  else for (const card of affected) card.classList.remove("settled");
  write(affected, async () => {
    const { notice } = await set(on);
    await record(affected, notice ?? messages[on ? 0 : 1], () => set(!on));
  });
}

/** What a plugin's control asks for with `data-post`. */
function postFor(control, body, undoBody) {
  const card = control.closest(".card");
  const { post: action, said = "Saved" } = control.dataset;
  const refuse = () => Promise.reject(new Error(`“${said}” cannot be undone.`));
  if ("settles" in control.dataset) settle(card);
  write([card], async () => {
    const { notice } = await send(card, action, body);
    await record([card], notice ?? said, undoBody ? () => send(card, action, undoBody) : refuse);
  });
}

const actions = {
  relevant: (card) => grade(card, { relevant: true }, "Graded relevant"),
  irrelevant(card) {
    const agreed = card.dataset.status === "not_relevant" && { grade: ACCEPT };
    if (heeded(card)) grade(card, { relevant: false, ...agreed }, "Graded not relevant");
  },
  accept: (card) => grade(card, { relevant: true, grade: ACCEPT }, "Accepted"),
  keep: (card) => grade(card, { relevant: true }, "Kept the correction"),
  fail: (card) => heeded(card) && explain(card, false),
  edit: (card) => heeded(card) && explain(card, true),
  done: (card, button) =>
    toggle(button, [card], { action: "done", field: "done", messages: ["Done", "No longer done"] }),
  mute(card, button) {
    const byAuthor = cards().filter((each) => each.dataset.author === card.dataset.author);
    const messages = ["Muted the author, in the project's dossier", "Unmuted the author"];
    toggle(button, [...new Set([card, ...byAuthor])], { action: "mute", field: "muted", messages });
  },
  expand(card) {
    card.dataset.whole = "";
    inTurn(() => refresh(card)).catch(complain);
  },
  async copy(card, button) {
    try {
      await navigator.clipboard.writeText(button.dataset.reply ?? card.dataset.reply);
      say("Copied the reply", card);
    } catch {
      getSelection().selectAllChildren(button.closest(".draft").querySelector(".text"));
      say("The browser would not copy the reply, so it is selected for you to copy.", card, true);
    }
  },
};

list.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  const { action, post, body, undo = null } = button?.dataset ?? {};
  if (action) actions[action](button.closest(".card"), button);
  else if (post) postFor(button, JSON.parse(body), JSON.parse(undo));
});

list.addEventListener("change", ({ target }) => {
  if (!target.matches("select[data-post]")) return;
  const before = [...target.options].find((each) => each.defaultSelected) ?? target.options[0];
  postFor(target, { [target.name]: target.value }, { [target.name]: before.value });
});

// A new search looks in every view. Filters, and a search that is refined, keep to this one.
document.querySelector(".filters")?.addEventListener("submit", ({ target: { elements } }) => {
  if (elements.q?.value.trim() && !elements.q.defaultValue) elements.view.value = "all";
});

started.then(() => current() && hasUnsavedCause(current()) && explain(current(), false));
