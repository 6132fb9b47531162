// Drag, add and relabel points, and see the widest margin or a point in both hulls.
import { fixed } from "./drawing.js";
import * as maths from "./maths.js";
import { Stage } from "./stage.js";

Stage.run("hulls", (stage, { X, s }) => {
  const STEP = 0.1;
  const MOST = 40;
  const samples = X.map((at, n) => ({ at, positive: s[n] > 0 }));
  let chosen = samples.find(({ positive }) => positive);
  const plot = stage.plot({
    alt: "Two classes inside their hulls, with the widest band or a point in both hulls",
    x: [0, 9],
    y: [0, 8],
    xticks: [0, 2, 4, 6, 8],
    yticks: [0, 2, 4, 6, 8],
    xlabel: "x₁",
    ylabel: "x₂",
  });
  stage.key(
    ["negative", "circle", "blue"],
    ["positive", "triangle", "orange"],
    ["support vector", "ring", "hollow ink"],
    ["shortest segment", "line", "green"],
  );
  const classOf = (wanted) => samples.filter(({ positive }) => positive === wanted);
  const place = (point) => `(${point.map((value) => fixed(value, 2)).join(", ")})`;

  let arrived = null;
  function addSample(at, positive) {
    if (samples.length >= MOST) return;
    chosen = { at, positive };
    arrived = chosen;
    samples.push(chosen);
  }
  // The free whole-number spot that is nearest to the middle of the plot.
  function freeSpot() {
    return Array.from({ length: 90 }, (_, k) => [k % 10, Math.floor(k / 10)])
      .sort((u, v) => maths.gap(u, [4.5, 4]) - maths.gap(v, [4.5, 4]))
      .find((spot) => samples.every(({ at }) => maths.gap(at, spot) >= 0.5));
  }
  plot.onTap((point) => {
    const at = plot.snap(point, STEP);
    if (maths.gap(point, at) < STEP) addSample(at, chosen.positive);
  });
  const adder = stage.button("Add", () => addSample(freeSpot() ?? [4.5, 4], chosen.positive));
  const relabeller = stage.button("Relabel", () => (chosen.positive = !chosen.positive));
  const remover = stage.button("Remove", () => {
    plot.dropHandle(chosen);
    samples.splice(samples.indexOf(chosen), 1);
    arrived = chosen = classOf(chosen.positive).at(-1);
  });

  // The samples with weight in one end of the segment: a corner of the hull, or the two
  // ends of a side. Others may touch the band too, and have no weight.
  function supportOf(end, positive) {
    const corners = maths.hull(classOf(positive).map(({ at }) => at));
    const corner = corners.find((at) => maths.gap(at, end) < 1e-9);
    if (corner) return [corner];
    const detour = ([u, v]) => maths.gap(u, end) + maths.gap(end, v) - maths.gap(u, v);
    return corners
      .map((u, k) => [u, corners[(k + 1) % corners.length]])
      .reduce((best, side) => (detour(side) < detour(best) ? side : best));
  }

  function drawMargin({ segment, normal, offset, margin }) {
    plot.band(normal, offset - margin, offset + margin, "tint grey");
    for (const side of [-1, 1]) plot.boundary(normal, offset + side * margin, "thin dashed grey");
    plot.boundary(normal, offset, "ink");
    plot.line(segment, "green");
    plot.name(segment[0], "x₋", "ink", maths.minus([0, 0], normal));
    plot.name(segment[1], "x₊", "ink", normal);
    measure(maths.blend(...segment, 0.5), normal, margin);
    segment.forEach((end, k) => {
      for (const at of supportOf(end, k === 1)) plot.marker(at, "ring", "hollow ink");
    });
    stage.report(
      ["shortest segment:", fixed(2 * margin, 3), "green"],
      ["margin γ:", fixed(margin, 3)],
    );
  }

  // Mark γ from the line to the band's edge, on the side of the segment that has more room.
  function measure(middle, [a, b], margin) {
    const way = Math.sign(maths.dot([-b, a], maths.minus([4.5, 4.5], middle))) || 1;
    const from = [middle[0] - 2 * way * b, middle[1] + 2 * way * a];
    const to = [from[0] + margin * a, from[1] + margin * b];
    plot.line([from, to], "thin ink");
    plot.name(maths.blend(from, to, 0.5), "γ", "ink", [-way * b, way * a]);
  }

  return () => {
    const classes = [false, true].map((positive) => classOf(positive).map(({ at }) => at));
    classes.forEach((points, k) => plot.area(maths.hull(points), k ? "orange" : "blue"));
    for (const { at, positive } of samples) plot.sample(at, positive);
    const answer = maths.separate(...classes);
    if (answer.point) {
      plot.marker(answer.point, "diamond", "purple");
      plot.text(answer.point, "in both hulls", "purple", [0, -14]);
      stage.report(["not separable, since both hulls hold", place(answer.point), "purple"]);
    } else drawMargin(answer);

    for (const sample of samples) {
      const handle = plot.handle(sample, {
        label: `A ${sample.positive ? "triangle" : "circle"} at ${place(sample.at)}`,
        at: sample.at,
        step: STEP,
        move: (to) => {
          chosen = sample;
          sample.at = to;
        },
        // Choosing takes a press, so that Tab can pass other points on its way to a button.
        press: () => (chosen = sample),
      });
      handle.classList.add("quiet");
      handle.classList.toggle("chosen", sample === chosen);
    }
    adder.disabled = samples.length >= MOST;
    relabeller.disabled = remover.disabled = classOf(chosen.positive).length === 1;
    if (arrived) plot.handles.get(arrived).focus({ preventScroll: true });
    arrived = null;
  };
});
