// Place points, and see a certificate: a line between the hulls, or a point in both.
import { signed } from "./drawing.js";
import * as maths from "./maths.js";
import { editable } from "./samples.js";
import { Stage } from "./stage.js";

Stage.run("witness", (stage, data) => {
  const alt = "Two classes inside their hulls, with a line between them or a point in both";
  const [plot, drawClasses] = editable(stage, data, alt);
  stage.key(
    ["negative", "circle", "blue"],
    ["positive", "triangle", "orange"],
    ["in both hulls", "ring", "hollow ink"],
  );
  const short = (value, digits = 2) => Number(value.toFixed(digits));
  const place = (point) => `(${point.map((value) => short(value)).join(", ")})`;

  // The equation is a proof as it is shown, so it gets as many digits as that takes.
  function drawLine({ normal, offset }, classes) {
    const largest = Math.max(...normal.map(Math.abs));
    const [a1, a2, b] = [2, 3, 4, 5, 6]
      .map((digits) => [...normal, offset].map((part) => short(part / largest, digits)))
      .find((line) =>
        classes.every((points, k) =>
          points.every((x) => (2 * k - 1) * (maths.dot(line, x) - line[2]) > 1e-9),
        ),
      );
    plot.boundary([a1, a2], b, "ink");
    const equation = `${signed(a1)} x₁ ${a2 < 0 ? "−" : "+"} ${Math.abs(a2)} x₂ = ${signed(b)}`;
    stage.report(["separable, by the line", equation]);
  }

  function drawWitness(point, classes) {
    const sums = classes.map((points, k) => {
      const [mixture, colour] = [maths.mixture(point, points), k ? "orange" : "blue"];
      for (const [x] of mixture) plot.line([x, point], "thin dashed ink");
      const terms = mixture.map(([x, weight]) => `${short(weight, 3)} ${place(x)}`);
      // A space that cannot break keeps each weight beside its point.
      return ["=", terms.map((term) => term.replaceAll(" ", "\u00a0")).join(" + "), colour];
    });
    plot.marker(point, "ring", "hollow ink");
    stage.report(["not separable, since", place(point)], ...sums);
  }

  return () => {
    const classes = drawClasses();
    const answer = maths.separate(...classes);
    if (answer.point) drawWitness(answer.simplest, classes);
    else drawLine(answer, classes);
  };
});
