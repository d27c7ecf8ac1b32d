// Keeps the status bar up to date, and passes its buttons' requests on.

import { post } from "/static/server.js";
import { complain } from "/static/toast.js";

const bar = () => document.getElementById("status");
let timer, shown;

async function update() {
  const response = await fetch(`/setup/status?loaded=${bar().dataset.loaded}`);
  const html = await response.text();
  if (!response.ok || html === shown) return;
  shown = html;
  const fresh = new DOMParser().parseFromString(html, "text/html").getElementById("status");
  const ended = "busy" in bar().dataset && !("busy" in fresh.dataset);
  // Cards are never moved under the operator's hands. A page with none has nothing to lose.
  const isIdle = !document.querySelector(".card, form[method=post] :focus");
  if (isIdle && (ended || "stale" in fresh.dataset)) return location.reload();
  bar().toggleAttribute("data-busy", "busy" in fresh.dataset);
  for (const [index, part] of [...fresh.children].entries()) {
    if (!part.isEqualNode(bar().children[index])) bar().children[index].replaceChildren(...part.childNodes);
  }
}

async function poll() {
  clearTimeout(timer);
  if (!document.hidden) await update().catch(() => {}); // Scout may be restarting.
  schedule();
}

function schedule() {
  clearTimeout(timer);
  timer = setTimeout(poll, "busy" in bar().dataset ? 700 : 5000);
}

bar()?.addEventListener("click", ({ target }) => {
  const address = target.closest("[data-asks]")?.dataset.asks;
  if (!address) return;
  bar().toggleAttribute("data-busy", true);
  shown = null;
  post(address, {}).then(poll, complain);
});

if (bar()?.matches("[data-polls]")) schedule();
