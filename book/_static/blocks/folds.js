// The switch in the header that shows the checks and the supporting code. This runs
// before the page is drawn, so nothing jumps. Without scripts, every fold is offered.
import { attempt } from "../page/storage.js";

const state = document.documentElement.dataset;
state.checks = attempt(() => localStorage.getItem("checks")) ?? "off";

addEventListener("DOMContentLoaded", () => {
  const toggle = document.querySelector("button.checks");
  toggle.ariaChecked = state.checks === "on";
  toggle.onclick = () => {
    // Keep the passage that is being read where it is.
    const top = (element) => element.getBoundingClientRect().top;
    const passage = [...document.querySelectorAll("article section > p")].find((p) => top(p) > 0);
    const before = passage && top(passage);
    state.checks = state.checks === "on" ? "off" : "on";
    toggle.ariaChecked = state.checks === "on";
    attempt(() => localStorage.setItem("checks", state.checks));
    if (passage && scrollY) scrollBy({ top: top(passage) - before, behavior: "instant" });
  };
});
