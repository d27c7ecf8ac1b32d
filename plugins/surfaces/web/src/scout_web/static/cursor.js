// The current card, which is the one that keys act on. It follows the scrolling of the page.

export const cards = () => [...document.querySelectorAll(".card")];
export const current = () => document.querySelector(".card.current");

const SLIVER = 48; // With fewer pixels than this on the screen, a card is not in view.
let passed; // The last card that was dealt with, while there is none after it to go to.

function pixelsShown(card) {
  const { top, bottom } = card.getBoundingClientRect();
  const covered = Math.max(0, document.querySelector(".top").getBoundingClientRect().bottom);
  return Math.min(bottom, innerHeight) - Math.max(top, covered);
}

const isOpen = (card) => !card.matches(".settled");
const isReadable = (card) =>
  pixelsShown(card) >= Math.min(card.offsetHeight * 0.6, innerHeight * 0.4);

export function select(card, { reveal = true } = {}) {
  if (!card) return;
  passed = null;
  current()?.classList.remove("current");
  card.classList.add("current");
  if (!reveal) return;
  card.focus({ preventScroll: true });
  card.scrollIntoView({ block: card.offsetHeight > innerHeight * 0.7 ? "start" : "nearest" });
}

function follow() {
  if (!current() || isReadable(current())) return;
  const card = cards().find((each) => isOpen(each) && isReadable(each));
  // Otherwise Enter would press a button that has scrolled away.
  if (document.activeElement.closest(".card")) card?.focus({ preventScroll: true });
  select(card, { reveal: false });
}

/** The current card, if the operator can see it. */
export function inView() {
  const isShown = () => current() && pixelsShown(current()) >= SLIVER;
  if (!isShown()) follow();
  return isShown() ? current() : null;
}

export function move(step) {
  const all = cards();
  if (!inView()) return select(current() ?? passed ?? all[0]);
  select(all[all.indexOf(current()) + step] ?? current());
}

/** Go to the next card that is not dealt with. With none, no card is current until more arrive. */
export function moveOn(from = passed) {
  if (!from) return;
  const all = cards();
  const next = all.slice(all.indexOf(from) + 1).find(isOpen);
  if (next) return select(next);
  current()?.classList.remove("current");
  from.focus({ preventScroll: true });
  passed = from;
}

const choose = ({ target }) => select(target.closest(".card"), { reveal: false });

addEventListener("scroll", follow, { passive: true });
addEventListener("keyup", (event) => event.key === "Tab" && choose(event));
// On the click, and not before: a card that opened under the pointer would make the click miss.
document.addEventListener("click", choose, { capture: true });
