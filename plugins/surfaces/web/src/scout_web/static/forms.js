// Forms that post. What was typed in one is sent once, and is never dropped without asking.

import { renewToken } from "./server.js";
import { complain } from "./toast.js";

const POSTING = "form[method=post]:not([data-anonymous])";
const unsaved = new Set(document.querySelectorAll("form[data-unsaved]"));
let sent, ready;

addEventListener("input", ({ target: { form } }) => form?.matches(POSTING) && unsaved.add(form));

addEventListener("beforeunload", (event) => {
  if (![...unsaved].some((form) => form !== sent && form.isConnected)) return;
  event.preventDefault();
  sent?.removeAttribute("aria-busy"); // The operator may choose to stay.
  sent = null;
});

// Asking for the token first also shows that Scout is there, while the text is still on the page.
addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  if (!form.matches(POSTING) || event.defaultPrevented || form === ready) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  if (submitter?.dataset.confirms && !confirm(submitter.dataset.confirms)) return;
  form.ariaBusy = true;
  try {
    form.elements.csrf_token.value = await renewToken();
    sent = ready = form;
    form.requestSubmit(submitter);
  } catch (error) {
    form.ariaBusy = null;
    complain(error);
  }
  ready = null;
});
