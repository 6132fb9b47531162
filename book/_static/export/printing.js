// A page on paper: in the light theme, with every figure and every solution.
// With ?exercises after its address, a chapter is only a sheet of its exercises.
import { quietButton } from "../page/make.js";

// Printing does not wait for the network, so fetch the figures once all else has come.
function fetchFigures() {
  for (const image of document.querySelectorAll("img.only-light")) image.loading = "eager";
}
addEventListener("load", fetchFigures);
addEventListener("beforeprint", fetchFigures);

addEventListener("beforeprint", () => {
  const state = document.documentElement.dataset,
    { theme } = state;
  const closed = [
    ...document.querySelectorAll("details:is(.solution, .answer, .hint):not([open])"),
  ];
  state.theme = "light";
  for (const fold of closed) fold.open = true;
  const restore = () => {
    state.theme = theme;
    for (const fold of closed) fold.open = false;
  };
  addEventListener("afterprint", restore, { once: true });
});

if (new URLSearchParams(location.search).has("exercises") && document.getElementById("exercises")) {
  document.documentElement.classList.add("sheet");
  // An exercise may point at a figure or a section, so a link leads to the whole chapter.
  for (const link of document.querySelectorAll("a[href^='#']:not(.skip-link a)")) link.search = "";
  const button = quietButton("Print this sheet", () => print());
  document.querySelector("#exercises > h2").after(button);
}
