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
  const show = stage.slider("mean", { min: 1, max: 6, step: 0.01 }, (value) => (mean = value));
  for (const value of [5.9, 5.99, 6]) stage.button(`Mean ${value}`, () => (mean = value));

  return () => {
    // At either end only one die is left, and no finite w gives it.
    const certain = mean === 1 || mean === 6;
    const w = maths.root((v) => meanAt(v) - mean, -20, 20);
    const q = certain ? faces.map((x) => Number(x === mean)) : softmax(w);
    const infinity = w > 0 ? "∞" : "−∞";
    faces.forEach((x, i) => bars.bar(x, q[i], "solid blue"));
    for (const end of [1, 6])
      curve.line(
        curve.y.map((y) => [end, y]),
        "thin dotted grey",
      );
    curve.line(
      Array.from({ length: 151 }, (_, k) => k / 10 - 7.5).map((v) => [meanAt(v), v]),
      "purple",
    );
    if (certain) {
      const [edge, look, shift] = w > 0 ? [1, "end", [-10, 12]] : [0, "start", [10, -6]];
      curve.text([mean, curve.y[edge]], `w = ${infinity}`, `name purple ${look}`, shift);
    } else curve.marker([mean, w], "circle", "purple", 1.2);
    show(mean, fixed(mean, 2));
    stage.report(
      ["w:", certain ? infinity : fixed(w, 3), "purple"],
      ["a six:", fixed(q.at(-1), 4), "blue"],
      ["entropy in nats:", fixed(maths.crossEntropyBits(q, q) * Math.LN2, 3)],
    );
  };
});
