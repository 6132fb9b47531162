// Move a normal model's mean and spread against the corpus.
import { fixed } from "./drawing.js";
import * as maths from "./maths.js";
import { Stage } from "./stage.js";

Stage.run("normals", (stage, normals) => {
  const corpus = normals.corpus;
  let [mean, sd] = normals.B;
  const grid = (at) => Array.from({ length: 301 }, (_, k) => at(k / 300));
  const xs = grid((t) => 1 + 10 * t);
  const widths = grid((t) => 0.2 * 50 ** t);
  const bell = (m, s) =>
    xs.map((x) => [x, Math.exp(-(((x - m) / s) ** 2) / 2) / (s * Math.sqrt(2 * Math.PI))]);
  const score = (m, s) => maths.gaussianCrossEntropy(...corpus, m, s);

  const densities = stage.plot({
    alt: "The bell curves of the corpus and of your model",
    x: [1, 11],
    y: [0, 2.05],
    xticks: [2, 4, 6, 8, 10],
    yticks: [0, 1, 2],
    height: 120,
    xlabel: "value x",
    ylabel: "density",
  });
  const scores = stage.plot({
    alt: "Cross entropy against the model's standard deviation, with a mark at your model",
    x: [0.2, 10],
    y: [0, 9],
    xticks: [0.2, 0.5, 1, 2, 5, 10],
    yticks: [0, 2, 4, 6, 8],
    height: 190,
    warp: Math.log,
    xlabel: "the model's standard deviation",
    ylabel: "cross entropy (nats)",
  });
  stage.key(
    ["the corpus", "patch", "grey"],
    ["your model", "line", "purple"],
    [`centred at ${normals.A[0]}`, "line", "thin dashed blue"],
    [`centred at ${normals.B[0]}`, "line", "thin dashed orange"],
    ["entropy H(p)", "line", "thin dotted grey"],
  );
  const showMean = stage.slider("mean", { min: 2, max: 8, step: 0.1 }, (x) => (mean = x));
  const showSd = stage.slider("spread", { min: 0.2, max: 5, step: 0.05 }, (x) => (sd = x));
  for (const [name, normal] of Object.entries(normals)) {
    stage.button(name === "corpus" ? "The truth" : `Model ${name}`, () => ([mean, sd] = normal));
  }

  return () => {
    densities.area([[1, 0], ...bell(...corpus), [11, 0]], "grey");
    densities.line(bell(mean, sd), "purple");

    const entropy = score(...corpus);
    scores.line(
      [
        [0.2, entropy],
        [10, entropy],
      ],
      "thin dotted grey",
    );
    for (const [name, look] of [
      ["A", "blue"],
      ["B", "orange"],
    ]) {
      const [m, s] = normals[name];
      scores.line(
        widths.map((width) => [width, score(m, width)]),
        `thin dashed ${look}`,
      );
      scores.marker([s, score(m, s)], "circle", look);
      scores.name([s, score(m, s)], name, look, [1, 1]);
    }
    scores.line(
      widths.map((width) => [width, score(mean, width)]),
      "purple",
    );
    const [yours, top] = [score(mean, sd), scores.y[1]];
    scores.marker([sd, Math.min(yours, top)], yours > top ? "arrow" : "diamond", "purple");
    if (yours > top) scores.text([sd, top], `up at ${fixed(yours, 1)}`, "start purple", [12, 6]);

    showMean(mean, fixed(mean, 1));
    showSd(sd, fixed(sd, 2));
    // Subtract the rounded numbers, so that the three add up as shown.
    const excess = yours.toFixed(3) - entropy.toFixed(3);
    stage.report(
      ["H(p)", fixed(entropy, 3)],
      ["+ KL", fixed(excess, 3)],
      ["= H(p, q)", `${fixed(yours, 3)} nats`, "purple"],
    );
  };
});
