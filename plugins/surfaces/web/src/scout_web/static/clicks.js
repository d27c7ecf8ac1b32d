// The pointer, on every page. A double click on a button is one press: by the second click,
// another post's button may lie under the pointer.

const DOUBLE_TAP = 350; // In milliseconds. Not every phone counts its taps in `detail`.
let last = { pressed: false };

function isRepeat({ detail, pointerType, timeStamp, clientX: x, clientY: y }) {
  const near = timeStamp - last.timeStamp < DOUBLE_TAP && Math.hypot(x - last.x, y - last.y) < 24;
  return last.pressed && (detail > 1 || (pointerType === "touch" && near));
}

addEventListener(
  "click",
  (event) => {
    if (isRepeat(event)) {
      event.preventDefault();
      return event.stopImmediatePropagation();
    }
    const { target, timeStamp, clientX: x, clientY: y } = event;
    last = { pressed: Boolean(target.closest("button")), timeStamp, x, y };
    document.getElementById(target.closest("[data-opens]")?.dataset.opens)?.showModal();
  },
  { capture: true },
);
