// What the buttons of a card do. The selection moves at once, and the writes follow in order.

import { askCause } from "./cause.js";
import { current, move, select } from "./keys.js";
import { page, post } from "./server.js";

const list = document.getElementById("cards");
const toast = document.getElementById("toast");
const undoButton = document.getElementById("undo");
const conflict = document.getElementById("conflict");

const undoable = [];
const written = new Map(); // By id, the revision that this tab last wrote. No other is undone.
let queue = Promise.resolve();
let waiting = 0;
let toastTimer, catchUpTimer;

const cardOf = (id) => document.getElementById(`card-${id}`);

/** Run a task after those before it. The list is `aria-busy` until all have ended. */
function inTurn(task) {
  list.ariaBusy = ++waiting > 0;
  const result = queue.then(task).finally(() => (list.ariaBusy = --waiting > 0));
  queue = result.catch(() => {});
  return result;
}

function say(message, { failed = false, canUndo = false } = {}) {
  toast.hidden = false;
  toast.classList.toggle("error", failed);
  toast.querySelector("p").textContent = message;
  undoButton.hidden = !canUndo;
  clearTimeout(toastTimer);
  if (!failed) toastTimer = setTimeout(() => (toast.hidden = true), 6000);
}

const complain = (error) => say(error.message, { failed: true });

async function refresh(id) {
  const card = cardOf(id);
  const query = new URLSearchParams(location.search);
  if ("sample" in card.dataset) query.set("sample", "");
  const fresh = (await page(`/cards/${id}?${query}`)).querySelector(".card");
  const hadFocus = card.contains(document.activeElement);
  Object.assign(card.dataset, fresh.dataset);
  card.replaceChildren(...fresh.childNodes);
  if (hadFocus) card.focus({ preventScroll: true });
  clearTimeout(catchUpTimer);
  catchUpTimer = setTimeout(() => catchUp().catch(() => {}), 300);
}

/** Bring up to date what stands beside the cards: a grade's history, or the views' counts. */
async function catchUp() {
  const history = document.getElementById("history");
  if (history) return history.replaceWith((await page(location.href)).getElementById("history"));
  const counts = await (await fetch(`/counts${location.search}`)).json();
  for (const each of document.querySelectorAll("[data-count]")) {
    each.textContent = counts[each.dataset.count];
  }
}

function settle(card) {
  card.classList.add("settled");
  move(1);
}

/** Bring back a card whose change was not saved, so that it is not passed over. */
function reopen(id, error) {
  cardOf(id).classList.remove("settled");
  say(`Not saved: ${error.message}`, { failed: true });
}

async function saveGrade(id, given, seen = Number(cardOf(id).dataset.revision)) {
  const drawn = "drawn" in cardOf(id).dataset;
  let row;
  try {
    row = await post(id, "grade", { ...given, drawn, expected_revision: seen });
  } catch (error) {
    if (!error.current) throw error;
    if (await overrules(error.current, given)) return saveGrade(id, given, error.current.revision);
    say("Their grade stands.");
    return refresh(id);
  }
  const changed = row.revision !== seen;
  if (changed) {
    written.set(id, row.revision);
    undoable.push({ id, undo: () => undoGrade(id) });
  }
  say(`${changed ? "Graded" : "Already graded"} ${row.grade.summary}`, { canUndo: changed });
  await refresh(id).catch(complain);
}

async function undoGrade(id) {
  const seen = written.get(id) ?? Number(cardOf(id).dataset.revision);
  written.set(id, (await post(id, "undo", { expected_revision: seen })).revision);
}

function overrules(theirs, { relevant, grade = {} }) {
  const mine = [relevant ? "relevant" : "not relevant", ...Object.values(grade)];
  conflict.querySelector(".who").textContent = `By ${theirs.grader ?? "someone"}`;
  conflict.querySelector(".theirs").textContent = theirs.summary;
  conflict.querySelector(".mine").textContent = mine.join("; ").replaceAll("_", " ");
  conflict.returnValue = "";
  conflict.showModal();
  return new Promise((resolve) => {
    conflict.onclose = () => resolve(conflict.returnValue === "mine");
  });
}

function grade(card, given) {
  const { id } = card.dataset;
  settle(card);
  inTurn(() => saveGrade(id, given)).catch((error) => reopen(id, error));
}

function explain(card, editing) {
  // A corrected draft stays the current one, since copying it comes next.
  async function onSave(given, close) {
    await inTurn(() => saveGrade(card.dataset.id, given));
    close();
    if (editing) select(card);
    else settle(card);
  }
  askCause(card, { editing, onSave });
}

function toggle(card, button, { action, field, messages, affected = [card] }) {
  const { id } = card.dataset;
  const on = button.ariaPressed !== "true";
  async function set(value) {
    await post(id, action, { [field]: value });
    for (const each of affected) each.classList.toggle("settled", value);
    await Promise.all(affected.map((each) => refresh(each.dataset.id))).catch(complain);
  }
  if (on) settle(card);
  inTurn(async () => {
    await set(on);
    undoable.push({ id, undo: () => set(!on) });
    say(messages[on ? 0 : 1], { canUndo: true });
  }).catch((error) => reopen(id, error));
}

function review(card, approved) {
  const { id } = card.dataset;
  settle(card);
  inTurn(async () => {
    await post(id, "review", { approved });
    undoable.push({ id, undo: () => Promise.reject(new Error("A review cannot be undone.")) });
    delete card.dataset.sample;
    say(approved ? "Approved" : "Declined");
    await refresh(id).catch(complain);
  }).catch((error) => reopen(id, error));
}

const actions = {
  approve: (card) => review(card, true),
  decline: (card) => review(card, false),
  relevant: (card) => grade(card, { relevant: true }),
  irrelevant(card) {
    const agrees = card.dataset.status === "not_relevant";
    grade(card, { relevant: false, ...(agrees && { grade: { action_judgment: "accept" } }) });
  },
  accept: (card) => grade(card, { relevant: true, grade: { action_judgment: "accept" } }),
  fail: (card) => explain(card, false),
  edit: (card) => explain(card, true),
  done: (card, button) =>
    toggle(card, button, { action: "done", field: "done", messages: ["Done", "No longer done"] }),
  mute: (card, button) =>
    toggle(card, button, {
      action: "mute",
      field: "muted",
      messages: ["Muted the author, in the project's dossier", "Unmuted the author"],
      affected: [...list.children].filter((each) => each.dataset.author === card.dataset.author),
    }),
  async copy(card) {
    try {
      await navigator.clipboard.writeText(card.dataset.reply);
      say("Copied the reply");
    } catch {
      getSelection().selectAllChildren(card.querySelector(".reply"));
      say("The browser keeps its clipboard from this page. The reply is selected for you to copy.");
    }
  },
};

list.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-action]");
  if (button) actions[button.dataset.action](button.closest(".card"), button);
});

// With nothing of this visit's left to undo, it is the current card's grade, if it has one.
undoButton.addEventListener("click", () =>
  inTurn(async () => {
    const id = current()?.querySelector(".verdict") && current().dataset.id;
    const last = undoable.pop() ?? (id && !written.has(id) && { id, undo: () => undoGrade(id) });
    if (!last) return say("Nothing to undo");
    await last.undo().finally(() => refresh(last.id));
    cardOf(last.id).classList.remove("settled");
    select(cardOf(last.id));
    say("Undone", { canUndo: undoable.length > 0 });
  }).catch(complain),
);

const nearTheEnd = new IntersectionObserver(
  ([{ isIntersecting, target }]) => isIntersecting && loadMore(target).catch(complain),
  { rootMargin: "1500px" },
);

async function loadMore(link) {
  nearTheEnd.unobserve(link);
  const next = await page(link.href);
  const unseen = (card) => !document.getElementById(card.id);
  list.append(...[...next.querySelectorAll(".card")].filter(unseen));
  link.replaceWith(next.getElementById("more"));
  watchForTheEnd();
}

function watchForTheEnd() {
  const link = document.querySelector("a#more");
  if (link) nearTheEnd.observe(link);
}

watchForTheEnd();

// A new search looks in every view. Filters, and a search that is refined, keep to this one.
document.querySelector(".filters")?.addEventListener("submit", ({ target: { elements } }) => {
  if (elements.q?.value.trim() && !elements.q.defaultValue) elements.view.value = "all";
});

addEventListener("beforeunload", (event) => waiting && event.preventDefault());
