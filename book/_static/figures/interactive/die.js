// Choose a die's mean, and see the most uncertain die that has it, and that die's parameter.
import { fixed } from "./drawing.js";
import * as maths from "./maths.js";
import { Stage } from "./stage.js";

Stage.run("die", (stage, { faces }) => {
  let mean = 4.5;
  const softmax = (w) => {
    const powers = faces.map((x) => Math.exp(w * x));
    return powers.map((power) => power / maths.sum(powers));
  };
  const meanAt = (w) => maths.sum(softmax(w).map((q, i) => q * faces[i]));
  function solve() {
    let [low, high] = [-20, 20];
    for (let k = 0; k < 60; k++) {
      const w = (low + high) / 2;
      [low, high] = meanAt(w) < mean ? [w, high] : [low, w];
    }
    return low;
  }

  const bars = stage.plot({
    alt: "One bar for the probability of each face",
    x: [0.4, 6.6],
    y: [0, 1],
    xticks: faces,
    yticks: [0, 0.5, 1],
    height: 190,
    half: true,
    xlabel: "face",
    ylabel: "probability",
  });
  const curve = stage.plot({
    alt: "The parameter against the required mean. It is steep near 1 and near 6",
    x: [0.8, 6.2],
    y: [-7.5, 7.5],
    xticks: faces,
    yticks: [-6, -3, 0, 3, 6],
    height: 190,
    half: true,
    xlabel: "required mean",
    ylabel: "w",
  });
  stage.key(
    ["the most uncertain die", "patch", "solid blue"],
    ["its parameter w", "line", "purple"],
  );
  const show = stage.slider(
    "mean",
    { min: 1.01, max: 5.99, step: 0.01 },
    (value) => (mean = value),
  );
  for (const value of [3.5, 5.9, 5.99]) stage.button(`Mean ${value}`, () => (mean = value));

  return () => {
    const w = solve(),
      q = softmax(w);
    faces.forEach((x, i) =>
      bars.area(
        [
          [x - 0.38, 0],
          [x + 0.38, 0],
          [x + 0.38, q[i]],
          [x - 0.38, q[i]],
        ],
        "solid blue",
      ),
    );
    for (const end of [1, 6])
      curve.line(
        curve.y.map((y) => [end, y]),
        "thin dotted grey",
      );
    curve.line(
      Array.from({ length: 151 }, (_, k) => k / 10 - 7.5).map((v) => [meanAt(v), v]),
      "purple",
    );
    curve.marker([mean, w], "circle", "purple", 1.2);
    show(mean, fixed(mean, 2));
    stage.report(
      ["w:", fixed(w, 3), "purple"],
      ["a six:", fixed(q.at(-1), 4), "blue"],
      ["entropy in nats:", fixed(maths.crossEntropyBits(q, q) * Math.LN2, 3)],
    );
  };
});
