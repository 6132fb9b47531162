// Choose one probability of rain for ten days, and see each day's surprise and their mean.
import { fixed } from "./drawing.js";
import * as maths from "./maths.js";
import { Stage } from "./stage.js";

Stage.run("forecast", (stage, { rained }) => {
  let forecast = 0.1;
  const plot = stage.plot({
    alt: "One bar for each day's surprise, and a level line at their mean",
    x: [0.4, rained.length + 0.6],
    y: [0, 3.2],
    xticks: rained.map((_, n) => n + 1),
    yticks: [0, 1, 2, 3],
    height: 190,
    xlabel: "day",
    ylabel: "surprise (nats)",
  });
  stage.key(
    ["dry", "patch", "blue"],
    ["rain", "patch", "solid orange"],
    ["mean", "line", "dashed ink"],
  );
  const show = stage.slider(
    "forecast",
    { min: 0.05, max: 0.95, step: 0.05 },
    (value) => (forecast = value),
  );
  stage.button("Ada", () => (forecast = 0.4));
  stage.button("Ben", () => (forecast = 0.1));

  return () => {
    const surprises = rained.map((wet) => -Math.log(wet ? forecast : 1 - forecast));
    const mean = maths.sum(surprises) / rained.length;
    surprises.forEach((height, n) => plot.bar(n + 1, height, rained[n] ? "solid orange" : "blue"));
    plot.line(
      plot.x.map((x) => [x, mean]),
      "dashed ink",
    );
    show(forecast, fixed(forecast, 2));
    stage.report(
      ["a dry day costs", fixed(-Math.log(1 - forecast), 3), "blue"],
      ["a rainy day", fixed(-Math.log(forecast), 3), "orange"],
      ["mean:", fixed(mean, 3)],
    );
  };
});
