// Drag a prediction along the two loss curves, which the package has tabulated.
import { clamp, fixed } from "./drawing.js";
import { Stage } from "./stage.js";

Stage.run("loss", (stage, { p, yes, no }) => {
  let k = p.indexOf(0.8);
  const choose = (value) => (k = clamp(Math.round(value * 1000) - 1, [0, p.length - 1]));
  const plot = stage.plot({
    alt: "The loss against the predicted probability, for each of the two labels",
    x: [0, 1],
    y: [0, 7],
    xticks: [0, 0.25, 0.5, 0.75, 1],
    yticks: [0, 2, 4, 6],
    height: 250,
    xlabel: "predicted probability p",
    ylabel: "loss (nats)",
  });
  stage.key(["y = 1: −log p", "line", "orange"], ["y = 0: −log(1 − p)", "line", "dashed blue"]);
  const show = stage.slider("p", { min: p[0], max: p.at(-1), step: 0.001 }, choose);

  return () => {
    plot.line(
      p.map((x, i) => [x, yes[i]]),
      "orange",
    );
    plot.line(
      p.map((x, i) => [x, no[i]]),
      "dashed blue",
    );
    plot.marker([0.5, Math.LN2], "circle", "ink");
    plot.text([0.5, Math.LN2], "log 2", "ink", [0, -14]);
    plot.line(
      [
        [p[k], 0],
        [p[k], Math.max(yes[k], no[k])],
      ],
      "thin grey",
    );
    plot.sample([p[k], yes[k]], true);
    plot.sample([p[k], no[k]], false);
    plot.handle("p", {
      label: `The prediction, ${p[k]}`,
      at: [p[k], Math.max(yes[k], no[k])],
      step: 0.001,
      move: ([x]) => choose(x),
    });
    show(p[k], fixed(p[k], 3));
    stage.report(
      ["loss if y = 1:", fixed(yes[k], 3), "orange"],
      ["loss if y = 0:", fixed(no[k], 3), "blue"],
    );
  };
});
