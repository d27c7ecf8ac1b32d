// Copies the reply to a post that got no draft of its own.

document.querySelector("[data-copies]")?.addEventListener("click", async ({ target }) => {
  getSelection().selectAllChildren(target.closest(".draft").querySelector(".reply"));
  // A page that is not served securely has no clipboard, and the selection is left to copy.
  await navigator.clipboard?.writeText(target.dataset.copies);
  target.textContent = navigator.clipboard ? "Copied" : "Selected";
});
