// Picking sentences fills in the fact, and every change shows the draft that it would give.

const form = document.querySelector("#fact");
const { text, passage, keeps_quotation: keep } = form.elements;
const accept = form.querySelector("button.primary");
const draft = form.querySelector(".draft");
const boxesIn = (parent) => [...parent.querySelectorAll(".pick :checked")];

// A fact has one link, so its sentences come from one passage.
function pick(group) {
  for (const box of boxesIn(form)) box.checked = group.contains(box);
  const picked = boxesIn(group).map((box) => box.value);
  text.value = picked.join(" ");
  passage.value = picked.length ? group.dataset.passage : "";
}

let asking = new AbortController();

async function preview() {
  asking.abort();
  const { signal } = (asking = new AbortController());
  draft.ariaBusy = true;
  let shown = { draft: "", problems: ["Scout did not answer. Is it still running?"] };
  try {
    await new Promise((resume) => setTimeout(resume, 150));
    const body = new URLSearchParams(new FormData(form));
    const reply = await fetch(form.dataset.preview, { method: "POST", body, signal });
    if (reply.ok) shown = await reply.json();
  } catch {
    if (signal.aborted) return;
  }
  draft.querySelector(".reply").textContent = shown.draft;
  draft.querySelector(".problems").textContent = shown.problems.join(" ").replaceAll("`", "");
  keep.closest("label").hidden = !(keep.required = Boolean(shown.quotes));
  draft.ariaBusy = false;
}

form.addEventListener("input", ({ target }) => {
  if (target === keep) return;
  const group = target.closest("[data-passage]");
  if (group) pick(group);
  if (!text.value.trim()) passage.value = "";
  preview();
});

// A fact is one line, so Enter accepts from any field.
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !event.target.matches("textarea")) return;
  event.preventDefault();
  form.requestSubmit(accept);
});

// Nothing is accepted before its draft has been shown.
form.addEventListener("submit", (event) => {
  if (draft.ariaBusy === "true") event.preventDefault();
});

// Going back keeps the operator's place in the inbox.
form.querySelector("[data-back]").addEventListener("click", (event) => {
  if (history.length < 2) return;
  event.preventDefault();
  history.back();
});

preview();
