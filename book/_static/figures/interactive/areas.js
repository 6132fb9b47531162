// Reshape a model q, and watch entropy and KL add up to cross entropy as areas.
import { fixed } from "./drawing.js";
import * as maths from "./maths.js";
import { Stage } from "./stage.js";

Stage.run("areas", (stage, { names, p, q }) => {
  const looks = ["orange", "purple", "blue", "green"];
  const [STEP, LEAST] = [0.005, 0.02];
  const panels = ["H(p)", "+ KL", "= H(p, q)"];
  const left = (panel) => 1.12 * panel + 0.06;
  const plot = stage.plot({
    alt: "Entropy, KL divergence and cross entropy, each drawn as four rectangles",
    x: [0, 3.36],
    y: [-3, 6],
    yticks: [-2, 0, 2, 4, 6],
    height: 240,
    xticks: panels.map((name, panel) => [left(panel) + 0.5, name]),
    xlabel: "each width is a probability in p",
    ylabel: "length (bits)",
  });
  stage.key(...names.map((name, i) => [name, "patch", `solid ${looks[i]}`]));

  // The others give way in proportion to what they held above the least before this
  // slider was taken up, so that sliding back restores them.
  let held = {};
  function reshape(i, share) {
    if (held.i !== i) held = { i, q };
    const spare = held.q.map((value, k) => (k === i ? 0 : value - LEAST + 1e-12));
    const free = (1 - share - LEAST * (q.length - 1)) / STEP;
    // Rounding the running total gives whole steps that still add up to 1.
    const upTo = (k) => Math.round((free * maths.sum(spare.slice(0, k))) / maths.sum(spare));
    const given = (k) => Number((LEAST + STEP * (upTo(k + 1) - upTo(k))).toFixed(3));
    q = q.map((_, k) => (k === i ? share : given(k)));
  }
  const range = { min: LEAST, max: 1 - LEAST * (q.length - 1), step: STEP };
  const sliders = names.map((name, i) =>
    stage.slider(name, range, (share) => reshape(i, share), looks[i]),
  );
  stage.button("Believe the truth", () => ([q, held] = [p, {}]));

  return () => {
    p.forEach((width, i) => {
      const [ideal, used] = [-Math.log2(width), -Math.log2(q[i])];
      [ideal, used - ideal, used].forEach((height, panel) => {
        const from = left(panel) + maths.sum(p.slice(0, i));
        const to = from + width;
        plot.area(
          [
            [from, 0],
            [to, 0],
            [to, height],
            [from, height],
          ],
          `solid bar ${looks[i]}`,
        );
      });
      sliders[i](q[i], fixed(q[i], 3));
    });
    plot.line(
      [
        [0, 0],
        [3.36, 0],
      ],
      "thin ink",
    );
    // Round first, so that the three numbers shown add up.
    const [entropy, cross] = [p, q].map((model) =>
      Number(maths.crossEntropyBits(p, model).toFixed(3)),
    );
    stage.report(
      ["H(p)", fixed(entropy, 3)],
      ["+ KL", fixed(cross - entropy, 3)],
      ["= H(p, q)", `${fixed(cross, 3)} bits`],
    );
  };
});
