// The switch in the header that shows the checks and the supporting code. This runs
// before the page is drawn, so nothing jumps. Without scripts, every fold is offered.

document.documentElement.dataset.checks = localStorage.getItem("checks") ?? "off";

addEventListener("DOMContentLoaded", () => {
  const [toggle, state] = [
    document.querySelector(".checks input"),
    document.documentElement.dataset,
  ];
  toggle.checked = state.checks === "on";
  toggle.onchange = () => {
    // Keep the passage that is being read where it is.
    const top = (element) => element.getBoundingClientRect().top;
    const passage = [...document.querySelectorAll("article section > p")].find((p) => top(p) > 0);
    const before = passage && top(passage);
    state.checks = toggle.checked ? "on" : "off";
    localStorage.setItem("checks", state.checks);
    if (passage && scrollY) scrollBy({ top: top(passage) - before, behavior: "instant" });
  };
});
