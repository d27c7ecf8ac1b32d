// Changes to cards. The cursor moves at once, the writes follow in order, and each can be undone.

import { moveOn, select } from "./cursor.js";
import { get, page, post, signingIn } from "./server.js";
import { complain, say } from "./toast.js";

const list = document.getElementById("cards");
const undoButton = document.getElementById("undo");
const undoable = []; // Only what this page did, so nobody else's work is undone.
let queue = Promise.resolve();
let waiting = 0;
let timer;

export const send = (card, action, body) =>
  post(`/api/evaluations/${card.dataset.id}/${action}`, body);

/** Run a task after those before it. The list is `aria-busy` until all have ended. */
export function inTurn(task) {
  list.ariaBusy = ++waiting > 0;
  const result = queue.then(task).finally(() => (list.ariaBusy = --waiting > 0));
  queue = result.catch(() => {});
  return result;
}

export async function refresh(card) {
  const query = new URLSearchParams(location.search);
  if ("whole" in card.dataset) query.set("whole", "");
  const fresh = (await page(`/cards/${card.dataset.id}?${query}`)).querySelector(".card");
  const hadFocus = card.contains(document.activeElement);
  Object.assign(card.dataset, fresh.dataset);
  card.replaceChildren(...fresh.childNodes);
  if (hadFocus) card.focus({ preventScroll: true });
  clearTimeout(timer);
  timer = setTimeout(() => refreshTheRest().catch(() => {}), 300);
}

/** Bring up to date what stands beside the cards: the counts, and whatever is `data-live`. */
async function refreshTheRest() {
  const live = [...document.querySelectorAll("[data-live]")];
  const fresh = live.length && (await page(location.href));
  for (const each of live) each.replaceWith(fresh.getElementById(each.id));
  const counts = await get(`/counts${location.search}`);
  for (const each of document.querySelectorAll("[data-count]")) {
    each.textContent = counts[each.dataset.count] ?? each.textContent;
  }
}

/** Fold cards that have been dealt with, and go on from the first. A post's own page stays. */
export function settle(...cards) {
  if ("whole" in list.dataset) return;
  for (const card of cards) card.classList.add("settled");
  moveOn(cards[0]);
}

/** Note a change that has been saved, and how to reverse it. */
export async function record(cards, message, undo) {
  if (undo) undoable.push({ cards, undo });
  undoButton.hidden = !undoable.length;
  say(message, cards[0]);
  await Promise.all(cards.map(refresh)).catch(complain);
}

/** Save in turn. A card whose change was not saved comes back, so that it is not passed over. */
export function write(cards, task) {
  inTurn(task).catch((error) => {
    for (const card of cards) card.classList.remove("settled");
    say(`Not saved: ${error.message}`, cards[0], true);
  });
}

undoButton.addEventListener("click", () =>
  inTurn(async () => {
    if (!undoable.length) return say("Nothing to undo");
    const { cards, undo } = undoable.pop();
    undoButton.hidden = !undoable.length;
    const { notice } = await undo().finally(() => Promise.all(cards.map(refresh)));
    for (const card of cards) card.classList.remove("settled");
    select(cards[0]);
    say(notice ?? "Undone", cards[0]);
  }).catch(complain),
);

addEventListener("beforeunload", (event) => waiting && !signingIn && event.preventDefault());
