// Raise the confidence of a line that separates the penguins, and then flip the first label.
import { fixed } from "./drawing.js";
import * as maths from "./maths.js";
import { Stage } from "./stage.js";

Stage.run("confidence", (stage, { points, labels, normal, offset }) => {
  const [MOST, STEP] = [6, 0.05];
  const confidences = Array.from({ length: MOST / STEP + 1 }, (_, k) => k * STEP);
  const distances = points.map((x) => maths.distance(normal, offset, x));
  const curves = [labels, labels.with(0, !labels[0])].map((y) =>
    confidences.map((c) =>
      maths.sigmoidCrossEntropy(
        y,
        distances.map((t) => c * t),
      ),
    ),
  );
  let [k, flipped] = [10, false];

  const birds = stage.plot({
    alt: "Gentoos and other penguins on the two sides of a line, with a band where the classifier is unsure",
    x: [168, 234],
    y: [12.5, 22],
    xticks: [180, 200, 220],
    yticks: [14, 16, 18, 20, 22],
    height: 210,
    half: true,
    xlabel: "flipper length (mm)",
    ylabel: "bill depth (mm)",
  });
  const losses = stage.plot({
    alt: "The loss against the confidence, on a logarithmic scale",
    x: [0, MOST],
    y: [-5.5, 0],
    xticks: [0, 2, 4, 6],
    yticks: ["1", "0.1", "0.01", "10⁻³", "10⁻⁴", "10⁻⁵"].map((label, j) => [-j, label]),
    height: 210,
    half: true,
    xlabel: "confidence",
    ylabel: "loss (nats, log scale)",
  });
  stage.key(
    ["others", "circle", "blue"],
    ["Gentoo", "triangle", "orange"],
    ["less than 90% sure", "patch", "grey"],
  );
  const show = stage.slider(
    "confidence",
    { min: STEP, max: MOST, step: STEP },
    (c) => (k = Math.round(c / STEP)),
  );
  stage.toggle("Flip one label", (down) => (flipped = down));

  return () => {
    const unsure = (Math.log(9) / confidences[k]) * Math.hypot(...normal);
    birds.band(normal, offset - unsure, offset + unsure, "grey");
    birds.boundary(normal, offset, "ink");
    points.forEach((x, n) => birds.sample(x, labels[n], "faint", 0.5));
    if (flipped) {
      birds.sample(points[0], !labels[0], "", 1.1);
      birds.marker(points[0], "ring", "hollow ink");
    }

    const curve = curves[Number(flipped)],
      lowest = curve.indexOf(Math.min(...curve));
    const at = (j, values = curve) => [confidences[j], Math.log10(values[j])];
    if (flipped)
      losses.line(
        confidences.map((_, j) => at(j, curves[0])),
        "thin dotted grey",
      );
    losses.line(
      confidences.map((_, j) => at(j)),
      "purple",
    );
    if (flipped) {
      losses.marker(at(lowest), "diamond", "ink");
      losses.text(at(lowest), "a minimum", "ink start", [-6, -16]);
    } else losses.text([MOST, -1], "no minimum", "purple end");
    losses.marker(at(k), "circle", "purple", 1.2);

    show(confidences[k], fixed(confidences[k], 2));
    const trend = k < lowest || !flipped ? "lowers it" : "raises it";
    stage.report(["loss:", curve[k].toPrecision(3), "purple"], ["more confidence", trend]);
  };
});
