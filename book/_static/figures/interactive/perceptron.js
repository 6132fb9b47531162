// Step through the perceptron's mistakes, and move the samples to get another run.
import { clamp, signed } from "./drawing.js";
import * as maths from "./maths.js";
import { Stage } from "./stage.js";

Stage.run("perceptron", (stage, { X, s }) => {
  const [MOST, EDGE] = [50, 4];
  let [k, last] = [2, MOST];
  const plane = stage.plot({
    alt: "The samples, the line after this nudge, and the line before it",
    x: [-EDGE - 0.6, EDGE + 0.6],
    y: [-EDGE - 0.6, EDGE + 0.6],
    xticks: [-4, -2, 0, 2, 4],
    yticks: [-4, -2, 0, 2, 4],
    half: true,
    xlabel: "x₁",
    ylabel: "x₂",
  });
  const counts = stage.plot({
    alt: "The number of wrong samples after each nudge so far",
    x: [0, 1],
    y: [0, X.length],
    xticks: [],
    yticks: [...X.keys(), X.length],
    height: 110,
    half: true,
    xlabel: "nudges",
    ylabel: "wrong",
  });
  stage.key(
    ["just added", "ring", "hollow ink"],
    ["wrong now", "box", "hollow purple"],
    ["the line before", "line", "dashed grey"],
  );
  const show = stage.slider("nudges", { min: 0, step: 1 }, (value) => (k = value));
  stage.button("Previous", () => (k = Math.max(k - 1, 0)));
  stage.button("Next", () => (k = Math.min(k + 1, last)));

  function drawCounts(wrong) {
    const gap = [1, 2, 5, 10].find((size) => last / size <= 8);
    counts.x = [-0.05 * last, 1.05 * last];
    counts.xticks = Array.from({ length: Math.floor(last / gap) + 1 }, (_, j) => j * gap);
    counts.clear();
    const points = wrong.slice(0, k + 1).map((rows, j) => [j, rows.length]);
    counts.line(points, "thin purple");
    for (const point of points) counts.marker(point, "square", "purple", 0.6);
  }

  return () => {
    const run = maths.perceptron(X, s, MOST);
    last = run.length - 1;
    k = Math.min(k, last);
    const { theta, row, wrong } = run[k];
    const [a1, a2, w0] = theta;
    const [b1, b2, v0] = run[k - 1]?.theta ?? theta;
    if (b1 || b2) plane.boundary([b1, b2], -v0, "dashed grey");
    if (a1 || a2) plane.boundary([a1, a2], -w0, "ink", true);
    X.forEach((at, n) => {
      plane.sample(at, s[n] > 0);
      if (n === row) plane.marker(at, "ring", "hollow ink", 1.4);
      if (wrong.includes(n)) plane.marker(at, "box", "hollow purple");
      const handle = plane.handle(n, {
        label: `A ${s[n] > 0 ? "triangle" : "circle"} at ${at.join(", ")}`,
        at,
        step: 1,
        move: (to) => (X[n] = to.map((value) => clamp(value, [-EDGE, EDGE]))),
      });
      handle.classList.add("quiet");
    });
    drawCounts(run.map((state) => state.wrong));
    show(k, String(k), last);
    stage.report(
      ["θ =", `(${theta.map(signed).join(", ")})`],
      ["wrong now:", wrong.length, "purple"],
      [
        run[last].wrong.length ? "the run is unfinished after" : "the run ends after",
        `${last} ${last > 1 ? "nudges" : "nudge"}`,
      ],
    );
  };
});
