"use strict";
// A link's target may lie in a closed card. A result's call is also marked on the chart above it.
function reveal() {
  const target = document.getElementById(location.hash.slice(1));
  document.querySelectorAll(".marked").forEach((line) => line.classList.remove("marked"));
  if (!target) return;
  const card = target.closest("details");
  if (card) card.open = true;
  const thread = target.dataset.place && target.closest(".thread");
  if (thread) {
    const line = thread.querySelector(".here");
    for (const end of ["x1", "x2"]) line.setAttribute(end, `${target.dataset.place}%`);
    line.classList.add("marked");
  }
  (thread || target).scrollIntoView();
  if (thread) target.scrollIntoView({ block: "nearest" });
}
window.addEventListener("hashchange", reveal);
window.addEventListener("load", reveal);
document.addEventListener("click", ({ target }) => target.closest("a")?.hash === location.hash && setTimeout(reveal));

for (const button of document.querySelectorAll(".command button")) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    const code = button.previousElementSibling;
    getSelection().selectAllChildren(code);
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = "Copied";
    } catch {
      button.textContent = "Selected"; // the browser keeps its clipboard from this page
    }
  });
  button.addEventListener("blur", () => (button.textContent = "Copy"));
}
