// What the theme and Sphinx leave undone for screen readers and drawers.

addEventListener("DOMContentLoaded", () => {
  for (const entry of document.querySelectorAll(".citation")) entry.role = "listitem";

  // The arrow that unfolds a page's subpages in the contents has no name.
  for (const arrow of document.querySelectorAll(".bd-sidenav summary")) {
    arrow.setAttribute(
      "aria-label",
      `Pages of ${arrow.closest("li").querySelector("a").textContent}`,
    );
  }

  // A link to a place on the same page would leave its drawer open.
  for (const drawer of document.querySelectorAll("dialog[id$='sidebar-modal']")) {
    drawer.addEventListener("click", ({ target }) => {
      if (!target.closest("a[href]")) return;
      drawer.close();
      // On closing, the theme gives the focus back to its button. The reader has moved on.
      drawer.addEventListener("close", () => document.activeElement.blur(), { once: true });
    });
  }
});
