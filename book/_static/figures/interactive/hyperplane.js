// Turn and shift a line. Steps of a quarter are exact in binary, and so is its equation.
// Points with labels keep them. Points without are marked by the side that they are on.
import { signed } from "./drawing.js";
import * as maths from "./maths.js";
import { Stage } from "./stage.js";

Stage.run("hyperplane", (stage, { points, labels, normal, anchor }) => {
  const ticks = [-10, -5, 0, 5, 10];
  const plot = stage.plot({
    alt: "A line, its normal, and points on its two sides",
    x: [-10, 10],
    y: [-10, 10],
    xticks: ticks,
    yticks: ticks,
    xlabel: "x₁",
    ylabel: "x₂",
  });
  stage.key(
    [labels ? "no" : "negative", "circle", "blue"],
    [labels ? "yes" : "positive", "triangle", "orange"],
    labels ? ["wrong", "box", "hollow purple"] : ["on the line", "diamond", "ink"],
  );
  const along = (from, t) => from.map((value, j) => value + t * normal[j]);

  // The arrow stays in view, and slides along an edge that it meets.
  function shift(to) {
    anchor = maths.minus(plot.snap(along(to, 1), 0.25), normal);
  }
  function turn(to) {
    if (!maths.gap(to, anchor)) return false;
    normal = maths.minus(to, anchor);
  }

  return () => {
    const offset = maths.dot(normal, anchor);
    const length = Math.hypot(...normal);
    const distances = points.map((x) => maths.distance(normal, offset, x));
    plot.boundary(normal, offset, "ink", true);
    points.forEach((x, n) => {
      plot.line([x, along(x, -distances[n] / length)], "thin grey");
      if (labels) plot.sample(x, labels[n]);
      else if (distances[n]) plot.sample(x, distances[n] > 0);
      else plot.marker(x, "diamond", "ink");
    });
    const wrong = points.filter((_, n) => labels && (labels[n] ? 1 : -1) * distances[n] <= 0);
    for (const x of wrong) plot.marker(x, "box", "hollow purple");

    const tip = along(anchor, 1);
    const neck = along(tip, -0.7 / length);
    const [dx, dy] = normal.map((part) => (0.35 * part) / length);
    plot.line([anchor, neck], "green");
    plot.area([tip, [neck[0] - dy, neck[1] + dx], [neck[0] + dy, neck[1] - dx]], "solid green");
    plot.marker(anchor, "diamond", "ink");
    plot.name(along(tip, 0.3 / length), "a", "green", normal);
    plot.handle("anchor", {
      label: `A point of the line, at ${anchor.join(", ")}`,
      at: anchor,
      step: 0.25,
      move: shift,
    });
    plot.handle("tip", {
      label: `The tip of the normal, ${normal.join(", ")}`,
      at: tip,
      step: 0.25,
      move: turn,
    });
    const sides = [
      ["positive side:", distances.filter((t) => t > 0).length, "orange"],
      ["negative side:", distances.filter((t) => t < 0).length, "blue"],
    ];
    stage.report(
      ["a =", `(${normal.map(signed).join(", ")})`, "green"],
      ["b =", signed(offset)],
      ...(labels ? [["wrong:", `${wrong.length} of ${points.length}`, "purple"]] : sides),
    );
  };
});
