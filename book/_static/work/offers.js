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

  const leftovers = make("details", { className: "leftovers" });
  document.querySelector("article h1").after(leftovers);
  function show() {
    const pieces = mine();
    const lost = pieces.filter(({ name }) => !isWatched(name));
    links.style.visibility = pieces.length ? "" : "hidden";
    leftovers.hidden = !lost.length;
    const words = "You saved work for parts of this page that have since changed.";
    leftovers.replaceChildren(
      ...(lost.length ? [make("summary", {}, words), ...lost.map(piece)] : []),
    );
  }
  addEventListener("work", show);
  show();
});
