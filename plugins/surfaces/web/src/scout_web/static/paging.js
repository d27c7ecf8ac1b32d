// Loads more cards as the end nears, and comes back to the same place after a reload or Back.

import { cards, current, moveOn, select } from "./cursor.js";
import { page } from "./server.js";
import { complain } from "./toast.js";

const KEY = `place ${location.pathname}${location.search}`;
const more = () => document.querySelector("a#more");
// A post keeps its `candidate` when it is judged again, and so gets another id.
const cardFor = (candidate) => document.querySelector(`.card[data-candidate="${candidate}"]`);

async function loadMore() {
  const next = await page(more().href);
  const unseen = (card) => !cardFor(card.dataset.candidate);
  document.getElementById("cards").append(...[...next.querySelectorAll(".card")].filter(unseen));
  more().replaceWith(next.getElementById("more"));
}

const nearTheEnd = new IntersectionObserver(
  (entries) => {
    if (!entries.some((each) => each.isIntersecting)) return;
    nearTheEnd.disconnect();
    loadMore().then(() => moveOn()).then(watchForTheEnd, complain);
  },
  { rootMargin: "1500px" },
);

const watchForTheEnd = () => more() && nearTheEnd.observe(more());

function remember() {
  const all = cards();
  const depth = current() ? all.indexOf(current()) : all.length - 1;
  // The current post may have left the view by then, so those after it are noted too.
  const wanted = all.slice(depth, depth + 50).map((card) => card.dataset.candidate);
  const top = all[depth]?.getBoundingClientRect().top;
  sessionStorage.setItem(KEY, JSON.stringify({ depth, wanted, top }));
}

async function restore({ depth, wanted, top }) {
  const found = () => wanted.map(cardFor).find(Boolean);
  while (!found() && more() && cards().length <= depth + 50) await loadMore();
  const card = found() ?? cards()[Math.min(depth, cards().length - 1)];
  if (!card) return;
  if (more() && cards().length - cards().indexOf(card) < 5) await loadMore();
  select(card, { reveal: false });
  scrollBy(0, card.getBoundingClientRect().top - top);
}

async function start() {
  const [{ type }] = performance.getEntriesByType("navigation");
  const returning = type !== "navigate" || document.referrer.startsWith(`${origin}/login`);
  const place = returning && JSON.parse(sessionStorage.getItem(KEY));
  history.scrollRestoration = "manual";
  if (place) await restore(place).catch(complain);
  if (!current()) select(document.querySelector(".card:target") ?? cards()[0], { reveal: false });
  addEventListener("pagehide", remember);
  watchForTheEnd();
}

export const started = start();
