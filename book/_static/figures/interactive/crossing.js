// Move one sample across the boundary, and watch the minimum of the loss leave for infinity.
import { clamp, fixed } from "./drawing.js";
import * as maths from "./maths.js";
import { Stage } from "./stage.js";

Stage.run("crossing", (stage, { x, y }) => {
  const move = (value) => (x[2] = clamp(value, [-1, 1]));
  const samples = stage.plot({
    alt: "Three samples, and the curve of the best fit or the step that it approaches",
    x: [-1.2, 1.2],
    y: [-0.15, 1.1],
    xticks: [-1, 0, 1],
    yticks: [0, 0.5, 1],
    height: 160,
    half: true,
    xlabel: "x",
    ylabel: "probability of yes",
  });
  const losses = stage.plot({
    alt: "The loss against w, with its minimum if it has one",
    x: [0, 8],
    y: [0, 1],
    xticks: [0, 2, 4, 6, 8],
    yticks: [0, 0.5, 1],
    height: 160,
    half: true,
    xlabel: "w",
    ylabel: "log loss (nats)",
  });
  stage.key(
    ["no", "circle", "blue"],
    ["yes", "triangle", "orange"],
    ["best fit", "line", "ink"],
    ["its limit", "line", "dotted ink"],
  );
  const show = stage.slider("third x", { min: -1, max: 1, step: 0.01 }, move);
  for (const value of [0.01, 0]) stage.button(`x = ${value}`, () => move(value));

  const loss = (w) =>
    maths.sigmoidCrossEntropy(
      y,
      x.map((value) => w * value),
    );
  const slope = (w) => maths.sum(x.map((value, n) => (maths.sigmoid(w * value) - y[n]) * value));

  return () => {
    losses.curve(loss, "purple");
    if (x[2] > 0) {
      const w = maths.root(slope, 0, 50);
      samples.curve((value) => maths.sigmoid(w * value), "ink");
      losses.marker([w, loss(w)], "diamond", "ink");
      losses.text([w, loss(w)], "minimum", "ink", [w < 2 ? 20 : 0, 22]);
      stage.report(["best w:", fixed(w, 3)], ["least loss:", fixed(loss(w), 3), "purple"]);
    } else {
      samples.line(
        [
          [-2, 0],
          [0, 0],
          [0, 1],
          [2, 1],
        ],
        "dotted ink",
      );
      losses.text([8, loss(8)], "no minimum →", "purple end", [0, -24]);
      // A sample on the boundary costs log 2 whatever w is, and the others' costs vanish.
      const limit = x[2] ? 0 : Math.LN2 / x.length;
      stage.report(["no best w: the loss falls for ever, toward", fixed(limit, 3), "purple"]);
    }
    x.forEach((value, n) => samples.sample([value, y[n]], y[n]));
    samples.handle("third", {
      label: `The third sample, at ${x[2]}`,
      at: [x[2], 0],
      step: 0.01,
      move: ([to]) => move(to),
    });
    show(x[2], fixed(x[2], 2));
  };
});
