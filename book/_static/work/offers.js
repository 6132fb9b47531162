// What a page offers a reader who has work on it: a notebook that holds it, and any piece
// whose block or question has since changed or gone.
import { make } from "../page/make.js";
import { downloadWith } from "./notebook.js";
import { piece } from "./piece.js";
import { everything, isWatched, PAGE, ROOT } from "./store.js";

addEventListener("DOMContentLoaded", () => {
  const mine = () => everything().filter(({ page }) => page === PAGE);
  const notebook = document.querySelector("a.notebook");
  const links = make(
    "span",
    {},
    make("a", { href: new URL("appendix/your-work.html", ROOT) }, "Your work"),
  );
  if (notebook) {
    const onclick = () =>
      downloadWith(mine(), notebook.href).catch(({ message }) => alert(message));
    links.append(make("button", { type: "button", onclick }, "Download with your work"));
  }
  document.querySelector(".take-away").prepend(links);

  const list = make("div");
  const summary = make(
    "summary",
    {},
    "You saved work for parts of this page that have since changed.",
  );
  const leftovers = make("details", { className: "leftovers" }, summary, list);
  document.querySelector("article h1").after(leftovers);
  function show() {
    const pieces = mine();
    const lost = pieces.filter(({ name }) => !isWatched(name));
    links.style.visibility = pieces.length ? "" : "hidden";
    leftovers.hidden = !lost.length;
    if (lost.length !== list.children.length) list.replaceChildren(...lost.map(piece));
  }
  addEventListener("work", show);
  show();
});
