// Drag, add and relabel points, and see the widest margin or a point in both hulls.
import { fixed } from "./drawing.js";
import * as maths from "./maths.js";
import { editable, place } from "./samples.js";
import { Stage } from "./stage.js";

Stage.run("hulls", (stage, data) => {
  const alt = "Two classes inside their hulls, with the widest band or a point in both hulls";
  const [plot, drawClasses] = editable(stage, data, alt);
  stage.key(
    ["negative", "circle", "blue"],
    ["positive", "triangle", "orange"],
    ["support vector", "ring", "hollow ink"],
    ["shortest segment", "line", "green"],
  );

  function drawMargin({ segment, normal, offset, margin }, classes) {
    plot.band(normal, offset - margin, offset + margin, "tint grey");
    for (const side of [-1, 1]) plot.boundary(normal, offset + side * margin, "thin dashed grey");
    plot.boundary(normal, offset, "ink");
    plot.line(segment, "green");
    plot.name(segment[0], "x₋", "ink", maths.minus([0, 0], normal));
    plot.name(segment[1], "x₊", "ink", normal);
    measure(maths.blend(...segment, 0.5), normal, margin);
    // Ring the samples with weight in an end of the segment. Others may touch the band too.
    segment.forEach((end, k) => {
      for (const [at] of maths.mixture(end, classes[k])) plot.marker(at, "ring", "hollow ink");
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
    const classes = drawClasses();
    const answer = maths.separate(...classes);
    if (answer.point) {
      plot.marker(answer.point, "diamond", "purple");
      plot.text(answer.point, "in both hulls", "purple", [0, -14]);
      stage.report(["not separable, since both hulls hold", place(answer.point), "purple"]);
    } else drawMargin(answer, classes);
  };
});
