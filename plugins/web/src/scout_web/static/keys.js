// The keyboard, on every page. A key presses whatever has it as `data-key`: in the open dialog,
// or else in the current card, or else outside the cards. j and k choose the current card.

const cards = () => [...document.querySelectorAll(".card")];

export const current = () => document.querySelector(".card.current");

export function select(card, { reveal = true } = {}) {
  if (!card) return;
  current()?.classList.remove("current");
  card.classList.add("current");
  if (!reveal) return;
  card.focus({ preventScroll: true });
  card.scrollIntoView({ block: card.offsetHeight > innerHeight * 0.7 ? "start" : "nearest" });
}

export function move(step) {
  const all = cards();
  select(all[all.indexOf(current()) + step] ?? current());
}

const isTyping = (element) =>
  element.matches("textarea, select, input:not([type=checkbox], [type=radio])");

function controlFor(key) {
  const selector = `[data-key="${CSS.escape(key)}"]`;
  const dialog = [...document.querySelectorAll("dialog[open]")].at(-1);
  if (dialog) return dialog.querySelector(selector);
  return (
    current()?.querySelector(selector) ??
    document.querySelector(`${selector}:not(.card *, dialog *)`)
  );
}

function press(control) {
  if (control.matches("input, summary")) control.focus();
  if (!isTyping(control)) control.click();
}

let prefix = "";

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const inDialog = document.querySelector("dialog[open]");
  if (isTyping(event.target)) {
    if (event.key === "Escape" && !inDialog) {
      event.preventDefault();
      event.target.blur();
    }
    return;
  }
  const key = prefix + event.key;
  prefix = key === "g" ? "g " : "";
  const step = !inDialog && { j: 1, k: -1 }[key];
  // A key that is held down may run through the posts, but must not grade them all.
  const control = !event.repeat && controlFor(key);
  if (step) move(step);
  else if (!control) return;
  else press(control);
  event.preventDefault();
});

// On the click, and not before: a card that opened under the pointer would make the click miss.
addEventListener(
  "click",
  ({ target }) => {
    select(target.closest(".card"), { reveal: false });
    document.getElementById(target.closest("[data-opens]")?.dataset.opens)?.showModal();
    target.closest("[data-closes]")?.closest("dialog").close();
  },
  { capture: true },
);

addEventListener("keyup", ({ key, target }) => {
  if (key === "Tab") select(target.closest(".card"), { reveal: false });
});

// On a phone the views are a row that scrolls.
const view = document.querySelector(".views [aria-current]");
view?.parentElement.scrollTo({ left: view.offsetLeft - innerWidth / 2 });

select(document.querySelector(".card:target") ?? cards()[0], { reveal: false });
