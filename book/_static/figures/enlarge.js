// Under each plot, one quiet line offers its code and its full size. A phone would shrink
// the plot's own file to fit, so the full size is a dialog that scrolls.
import { make } from "../page/make.js";
import { markScrolling } from "../page/scrolling.js";

for (const plot of document.querySelectorAll(".plot")) {
  const enlarge = () => {
    const { src, alt } = plot.querySelector(`img.only-${document.documentElement.dataset.theme}`);
    const view = make("div", {}, make("img", { src, alt, className: "dark-light" })); // The theme dims others.
    const bar = make(
      "form",
      { method: "dialog" },
      make("a", { href: plot.querySelector("img.only-light").src, download: "" }, "Save as SVG"),
      make("button", { autofocus: true }, "Close"),
    );
    const dialog = make(
      "dialog",
      { className: "enlarged", ariaLabel: "Figure at full size" },
      bar,
      view,
    );
    dialog.onclick = ({ target }) => {
      if (target === dialog) dialog.close(); // The backdrop.
    };
    dialog.onkeydown = (event) => event.stopPropagation(); // Arrows would turn the page.
    dialog.onclose = () => dialog.remove();
    document.body.appendChild(dialog).showModal();
    markScrolling(view);
  };
  for (const link of plot.querySelectorAll("a")) {
    link.onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      enlarge();
    };
  }
  const code = plot.closest(".cell").querySelectorAll("details.of-figure");
  plot.after(
    make(
      "div",
      { className: "figure-line" },
      make("button", { onclick: enlarge }, "Enlarge or save"),
      ...code,
    ),
  );
}
