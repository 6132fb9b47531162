// Points of two classes that a reader can drag, add, relabel and remove.
import { fixed } from "./drawing.js";
import * as maths from "./maths.js";

export const place = (point) => `(${point.map((value) => fixed(value, 2)).join(", ")})`;

// Returns the plot, and a function that draws the classes in their hulls and gives their points.
export function editable(stage, { X, s }, alt) {
  const STEP = 0.1;
  const MOST = 40;
  const samples = X.map((at, n) => ({ at, positive: s[n] > 0 }));
  let chosen = samples.find(({ positive }) => positive);
  const plot = stage.plot({
    alt,
    x: [0, 9],
    y: [0, 8],
    xticks: [0, 2, 4, 6, 8],
    yticks: [0, 2, 4, 6, 8],
    xlabel: "x₁",
    ylabel: "x₂",
  });
  const classOf = (wanted) => samples.filter(({ positive }) => positive === wanted);

  let arrived = null;
  function addSample(at, positive) {
    if (samples.length >= MOST) return;
    chosen = { at, positive };
    arrived = chosen;
    samples.push(chosen);
  }
  // The free whole-number spot that is nearest to the middle of the plot.
  function freeSpot() {
    return Array.from({ length: 90 }, (_, k) => [k % 10, Math.floor(k / 10)])
      .sort((u, v) => maths.gap(u, [4.5, 4]) - maths.gap(v, [4.5, 4]))
      .find((spot) => samples.every(({ at }) => maths.gap(at, spot) >= 0.5));
  }
  plot.onTap((point) => {
    const at = plot.snap(point, STEP);
    if (maths.gap(point, at) < STEP) addSample(at, chosen.positive);
  });
  const adder = stage.button("Add", () => addSample(freeSpot() ?? [4.5, 4], chosen.positive));
  const relabeller = stage.button("Relabel", () => (chosen.positive = !chosen.positive));
  const remover = stage.button("Remove", () => {
    plot.dropHandle(chosen);
    samples.splice(samples.indexOf(chosen), 1);
    arrived = chosen = classOf(chosen.positive).at(-1);
  });

  function draw() {
    const classes = [false, true].map((positive) => classOf(positive).map(({ at }) => at));
    classes.forEach((points, k) => plot.area(maths.hull(points), k ? "orange" : "blue"));
    for (const { at, positive } of samples) plot.sample(at, positive);
    for (const sample of samples) {
      const handle = plot.handle(sample, {
        label: `A ${sample.positive ? "triangle" : "circle"} at ${place(sample.at)}`,
        at: sample.at,
        step: STEP,
        move: (to) => {
          chosen = sample;
          sample.at = to;
        },
        // Choosing takes a press, so that Tab can pass other points on its way to a button.
        press: () => (chosen = sample),
      });
      handle.classList.add("quiet");
      handle.classList.toggle("chosen", sample === chosen);
    }
    adder.disabled = samples.length >= MOST;
    relabeller.disabled = remover.disabled = classOf(chosen.positive).length === 1;
    if (arrived) plot.handles.get(arrived).focus({ preventScroll: true });
    arrived = null;
    return classes;
  }
  return [plot, draw];
}
