// Saves a grade, and asks first if that would replace one that this page has not shown.

import { say } from "./toast.js";
import { record, refresh, send } from "./writes.js";

const conflict = document.getElementById("conflict");
const written = new Map(); // By card, the revision that this page last wrote. No other is undone.

/** What the card's grade says now: `relevant`, and the fields of the causal form if it failed. */
export const standing = (card) => JSON.parse(card.dataset.grade);

/** A correction outlasts every later grade that does not rewrite it. */
export function keepingCorrection(card, given) {
  const { relevant, relevance_judgment, ...earlier } = standing(card);
  return earlier.action_judgment && earlier.edited_text ? { ...given, grade: earlier } : given;
}

export async function saveGrade(card, given, message, seen = Number(card.dataset.revision)) {
  let row;
  try {
    const drawn = "drawn" in card.dataset;
    row = await send(card, "grade", { ...given, drawn, expected_revision: seen });
  } catch (error) {
    const theirs = error.current;
    if (!theirs) throw error;
    if (await overrules(theirs, given)) return saveGrade(card, given, message, theirs.revision);
    say("Their grade stands", card);
    return refresh(card);
  }
  if (row.revision === seen) return record([card], row.notice ?? message);
  written.set(card, row.revision);
  await record([card], row.notice ?? message, async () => {
    const undone = await send(card, "undo", { expected_revision: written.get(card) });
    written.set(card, undone.revision);
    return undone;
  });
}

function overrules(theirs, { relevant, grade = {} }) {
  const mine = [relevant ? "relevant" : "not relevant", ...Object.values(grade).filter(Boolean)];
  conflict.querySelector(".who").textContent = `By ${theirs.grader ?? "someone"}`;
  conflict.querySelector(".theirs").textContent = theirs.summary;
  conflict.querySelector(".mine").textContent = mine.join("; ").replaceAll("_", " ");
  conflict.returnValue = "";
  conflict.showModal();
  return new Promise((resolve) => {
    conflict.onclose = () => resolve(conflict.returnValue === "mine");
  });
}
