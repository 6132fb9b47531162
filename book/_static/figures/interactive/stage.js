// The plots, controls and readout of one live figure. A figure's script calls
// Stage.run(kind, build), where build(stage, data) returns a function that draws it.
import { add } from "./drawing.js";
import { Plot } from "./plot.js";

export class Stage {
  static run(kind, build) {
    for (const root of document.querySelectorAll(`.interactive[data-kind="${kind}"]`)) {
      const figure = document.getElementById(root.dataset.figure);
      figure.querySelector(".plot").before(root);
      const stage = new Stage(root, build);
      root.hidden = false;
      stage.draw();
      figure.classList.add("live");
      new ResizeObserver(() => requestAnimationFrame(() => stage.draw())).observe(figure);
    }
  }

  constructor(root, build) {
    Object.assign(this, { root, build, body: add(root, "div") });
    this.start();
  }

  start() {
    this.body.replaceChildren();
    this.axes = [];
    this.plots = add(this.body, "div", { class: "plots" });
    this.sliders = add(this.body, "div", { class: "sliders" });
    this.buttons = add(this.body, "div", { class: "buttons" });
    // The readout comes last, since its height changes and would move what is below it.
    this.output = add(this.body, "div", { class: "readout", role: "status" });
    this.paint = this.build(this, JSON.parse(this.root.dataset.data));
    this.button("Reset", () => this.start().focus());
    return this.buttons.lastChild;
  }

  draw() {
    for (const plot of this.axes) plot.clear();
    this.paint();
  }

  plot(options) {
    this.axes.push(new Plot(this, options));
    return this.axes.at(-1);
  }

  // A legend above the plots. Each entry is [name, shape, look].
  key(...entries) {
    const key = add(this.body, "div", { class: "key" });
    const kinds = { line: "", patch: "area" };
    this.plots.before(key);
    for (const [name, shape, look] of entries) {
      const entry = add(key, "span", {}, name);
      const icon = add(entry, "svg", { viewBox: "-12 -12 24 24", "aria-hidden": true });
      add(icon, "path", { d: Plot.SHAPES[shape], class: `${kinds[shape] ?? "marker"} ${look}` });
      entry.prepend(icon);
    }
  }

  // Returns a function that shows a value, and the words for it, on the slider. It can also
  // set a new upper end.
  slider(name, range, move, look = "") {
    const label = add(this.sliders, "label");
    add(label, "span", { class: look }, name);
    const input = add(label, "input", { type: "range", "aria-label": name, ...range });
    input.autocomplete = "off"; // Or Back would restore the slider, but not the plot.
    const shown = add(label, "span", { "aria-hidden": true });
    const apply = (value) => {
      move(value);
      this.draw();
    };
    // A finger on its way up or down the page moves nothing. So a touch counts only once it
    // has gone sideways, or has ended where it began.
    let touch = null;
    input.oninput = () => {
      if (!touch) return apply(input.valueAsNumber);
      touch.value = input.valueAsNumber;
      this.draw();
    };
    input.addEventListener(
      "touchstart",
      ({ touches: [{ clientX, clientY }] }) => (touch = { clientX, clientY }),
      { passive: true },
    );
    input.addEventListener(
      "touchmove",
      ({ touches: [{ clientX, clientY }] }) => {
        if (!touch || touch.scrolls) return;
        const [across, down] = [
          Math.abs(clientX - touch.clientX),
          Math.abs(clientY - touch.clientY),
        ];
        if (down > Math.max(across, 6)) touch.scrolls = true;
        else if (across > 6) touch = null;
      },
      { passive: true },
    );
    input.addEventListener("touchcancel", () => (touch = null));
    input.addEventListener("touchend", () => {
      if (touch && !touch.scrolls && "value" in touch) apply(touch.value);
      touch = null;
    });
    return (value, words, max = range.max) => {
      input.max = max;
      input.value = value;
      input.setAttribute("aria-valuetext", words);
      shown.textContent = words;
    };
  }

  button(name, press) {
    const button = add(this.buttons, "button", { type: "button" }, name);
    button.onclick = () => {
      press();
      this.draw();
    };
    return button;
  }

  // A button that stays down. Its name never changes, or its neighbours would move.
  toggle(name, set) {
    const button = this.button(name, () => {
      const down = button.getAttribute("aria-pressed") === "false";
      button.setAttribute("aria-pressed", down);
      set(down);
    });
    button.setAttribute("aria-pressed", false);
  }

  // Each entry is [name, value, colour].
  report(...entries) {
    const said = JSON.stringify(entries);
    if (this.output.said === said) return; // A screen reader would repeat it.
    this.output.said = said;
    this.output.replaceChildren();
    for (const [name, value, look = ""] of entries) {
      const entry = add(this.output, "span", { "data-name": name }, `${name} `);
      add(entry, "b", { class: look }, value);
    }
  }
}
