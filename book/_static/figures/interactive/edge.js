// Slide the number of random features through the edge, with and without a tuned penalty.
import { fixed } from "./drawing.js";
import { Stage } from "./stage.js";

Stage.run("edge", (stage, { sizes, edge, separable, studies, errors, losses }) => {
  let k = sizes.indexOf(edge);
  const across = {
    x: [sizes[0], sizes.at(-1)],
    warp: Math.log,
    xticks: [2, 10, 100, 1000],
    height: 200,
    half: true,
    xlabel: "features",
  };
  const left = stage.plot({
    alt: "Errors on unseen images against the number of features",
    ...across,
    y: [15, 45],
    yticks: [20, 30, 40],
    ylabel: "errors (%)",
  });
  const right = stage.plot({
    alt: "Log loss on unseen images against the number of features, on a logarithmic scale",
    ...across,
    y: [Math.log(0.4), Math.log(1.3 * Math.max(...losses[0]))],
    yticks: [0.5, 1, 3, 10].map((nats) => [Math.log(nats), String(nats)]),
    ylabel: "log loss (nats)",
  });
  stage.key(
    ["almost no penalty", "line", "orange"],
    ["tuned", "line", "dashed green"],
    ["baseline", "line", "dotted grey"],
    ["mostly separable", "patch", "grey"],
  );
  const show = stage.slider(
    "features",
    { min: 0, max: sizes.length - 1, step: 1 },
    (value) => (k = value),
  );

  function panel(plot, curves, height) {
    const [low, high] = plot.y;
    plot.area(
      [
        [edge, low],
        [plot.x[1], low],
        [plot.x[1], high],
        [edge, high],
      ],
      "tint grey",
    );
    plot.line(
      [
        [sizes[k], low],
        [sizes[k], high],
      ],
      "thin grey",
    );
    [
      ["orange", "triangle"],
      ["dashed green", "square"],
    ].forEach(([look, shape], j) => {
      const points = sizes.map((d, i) => [d, height(curves[j][i])]);
      plot.line(points, look);
      plot.marker(points[k], shape, look);
    });
  }

  return () => {
    panel(left, errors, (share) => 100 * share);
    panel(right, losses, Math.log);
    right.line(
      right.x.map((d) => [d, Math.log(Math.LN2)]),
      "dotted grey",
    );
    show(k, String(sizes[k]));
    const scores = (j) => `${fixed(100 * errors[j][k], 1)}%, ${fixed(losses[j][k], 2)} nats`;
    stage.report(
      ["separable:", `${separable[k]} of ${studies}`],
      ["almost no penalty:", scores(0), "orange"],
      ["tuned:", scores(1), "green"],
    );
  };
});
