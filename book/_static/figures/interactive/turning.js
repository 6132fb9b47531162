// Scrub through training time. Both paths were computed when the book was built.
import { fixed, raised } from "./drawing.js";
import { Stage } from "./stage.js";

Stage.run("turning", (stage, film) => {
  const { points, labels, log_times, runs, limit, margin } = film;
  let k = log_times.indexOf(0);
  const ticks = [-2, -1, 0, 1, 2];
  const plot = stage.plot({
    alt: "Gentoos and other penguins, the widest empty strip, and the boundary at time t",
    x: [-2.3, 2.4],
    y: [-2.3, 2.4],
    xticks: ticks,
    yticks: ticks,
    xlabel: "bill depth (standardised)",
    ylabel: "flipper length (standardised)",
  });
  const STARTS = [
    ["from flippers only", "ink"],
    ["from zero", "dashed green"],
  ];
  stage.key(
    ["Adelie or Chinstrap", "circle", "blue"],
    ["Gentoo", "triangle", "orange"],
    ["widest empty strip", "patch", "grey"],
    ...STARTS.map(([name, look]) => [name, "line", look]),
  );
  const range = { min: 0, max: log_times.length - 1, step: 1 };
  const show = stage.slider("time t", range, (index) => (k = index));
  const time = (power) =>
    power < 4
      ? String(Number((10 ** power).toPrecision(2)))
      : `${power % 1 ? `${(10 ** (power % 1)).toFixed(1)}×` : ""}10${raised(Math.floor(power))}`;

  return () => {
    plot.band(limit.slice(0, 2), -limit[2] - margin, -limit[2] + margin, "grey");
    points.forEach((point, n) => plot.sample(point, labels[n], "faint", 0.6));
    runs.forEach(({ path }, i) => {
      const [w1, w2, w0] = path[k];
      plot.boundary([w1, w2], -w0, STARTS[i][1], i === 0);
    });
    plot.text([-2.2, -2.15], `t = ${time(log_times[k])}`, "start ink");
    show(k, time(log_times[k]));
    stage.report(
      ...runs.map(({ mistakes, lengths, angles }, i) => {
        const angle = fixed(angles[k], angles[k] < 0.1 ? 3 : 1);
        const state = `${mistakes[k]} wrong, length ${fixed(lengths[k], 1)}, ${angle}° from the limit`;
        return [`${STARTS[i][0]}:`, state, STARTS[i][1]];
      }),
    );
  };
});
