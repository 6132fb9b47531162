// Move three classes' points, and see the regions of the widest margin or a witness.
import { fixed, signed } from "./drawing.js";
import * as kesler from "./kesler.js";
import * as maths from "./maths.js";
import { Stage } from "./stage.js";

Stage.run("regions", (stage, { X, labels }) => {
  const CLASSES = [
    ["circle", "blue"],
    ["square", "green"],
    ["triangle", "orange"],
  ];
  const MIDDLE = 3; // The margin counts the intercept, so we measure from the plot's middle.
  const plot = stage.plot({
    alt: "Three classes of two points, with a region for each or the balance points of a witness",
    x: [-0.5, 6.5],
    y: [-0.5, 6.5],
    xticks: [0, 2, 4, 6],
    yticks: [0, 2, 4, 6],
    xlabel: "x₁",
    ylabel: "x₂",
  });
  stage.key(...CLASSES.map((look, i) => [`class ${i + 1}`, ...look]), [
    "balance point",
    "diamond",
    "hollow",
  ]);
  const shifted = (points, by) => points.map((point) => point.map((value) => value + by));
  const where = (wanted) => X.filter((_, n) => wanted(labels[n]));
  const apart = (one, other) => !maths.separate(where(one), where(other)).point;

  function drawRegions(scores) {
    const whole = [
      [-4, -4],
      [4, -4],
      [4, 4],
      [-4, 4],
    ];
    scores.forEach((own, i) => {
      const region = scores.reduce((kept, rival) => kesler.clip(kept, own, rival), whole);
      plot.area(shifted(region, MIDDLE), `tint ${CLASSES[i][1]}`);
      plot.line(shifted(region, MIDDLE), "thin grey", "Z");
    });
  }

  // Returns each balance point in words.
  function drawWitness(witness) {
    return CLASSES.flatMap(([, colour], i) => {
      const against = witness.filter(({ rival }) => rival === i);
      if (!against.length) return [];
      const total = maths.sum(against.map(({ weight }) => weight));
      const points = against.map(({ row }) => X[row]);
      const balance = kesler.combine(
        points,
        against.map(({ weight }) => weight / total),
      );
      for (const point of points) plot.line([balance, point], `thin dashed ${colour}`);
      plot.marker(balance, "diamond", `hollow ${colour}`);
      const place = balance.map((value) => fixed(value, 2)).join(", ");
      return [[`class ${i + 1} balances at`, `(${place})`, colour]];
    });
  }

  return () => {
    const { scores, witness } = kesler.separate(shifted(X, -MIDDLE), labels);
    if (scores) drawRegions(scores);
    const balances = witness ? drawWitness(witness) : [];
    CLASSES.forEach(([, colour], i) =>
      plot.line(
        where((c) => c === i),
        colour,
      ),
    );
    X.forEach((at, n) => {
      const [shape, colour] = CLASSES[labels[n]];
      plot.marker(at, shape, colour);
      plot.handle(n, {
        label: `A ${shape} of class ${labels[n] + 1} at (${at.map(signed).join(", ")})`,
        at,
        step: 0.25,
        move: (to) => (X[n] = to),
      });
    });
    const everyClass = (test) => ([0, 1, 2].every(test) ? "yes" : "no");
    stage.report(
      [
        "one against the rest:",
        everyClass((i) =>
          apart(
            (c) => c === i,
            (c) => c !== i,
          ),
        ),
      ],
      ["one score per class:", scores ? "yes" : "no"],
      [
        "every pair:",
        everyClass((i) =>
          apart(
            (c) => c === i,
            (c) => c === (i + 1) % 3,
          ),
        ),
      ],
      ...balances,
    );
  };
});
