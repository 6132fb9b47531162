// Weaken the L2 penalty, and watch the estimate. The package made every fit.
import { fixed, raised } from "./drawing.js";
import * as maths from "./maths.js";
import { Stage } from "./stage.js";

Stage.run("penalty", (stage, { x, labels, powers, fits }) => {
  let [k, flipped] = [powers.indexOf(-2), 0];
  const birds = stage.plot({
    alt: "Twelve penguins, and the fitted probability of Gentoo",
    x: [-2, 2],
    y: [-0.1, 1.1],
    xticks: [-2, -1, 0, 1, 2],
    yticks: [0, 0.5, 1],
    height: 160,
    half: true,
    xlabel: "flipper length (standardised)",
    ylabel: "probability of Gentoo",
  });
  const strength = (power) =>
    power > -3
      ? String(Number((10 ** power).toPrecision(2)))
      : `${power % 1 ? "3.2×" : ""}10${raised(Math.floor(power))}`;
  const path = stage.plot({
    alt: "The coefficient at each penalty so far, from the strongest",
    x: [powers[0], powers.at(-1)],
    y: [0, 40],
    xticks: powers.filter((power) => power % 2 === 0).map((power) => [power, strength(power)]),
    yticks: [0, 20, 40],
    height: 160,
    half: true,
    xlabel: "λ (log scale)",
    ylabel: "w",
  });
  stage.key(
    ["others", "circle", "blue"],
    ["Gentoo", "triangle", "orange"],
    ["the fit", "line", "purple"],
  );
  const show = stage.slider("λ", { min: 0, max: powers.length - 1, step: 1 }, (j) => (k = j));
  stage.toggle("Flip one label", (down) => (flipped = Number(down)));

  return () => {
    const [y, [w, w0]] = [labels[flipped], fits[flipped][k]];
    birds.curve((value) => maths.sigmoid(w * value + w0), "purple");
    x.forEach((value, n) => {
      birds.sample([value, Number(y[n])], y[n]);
      if (y[n] !== labels[0][n]) birds.marker([value, Number(y[n])], "ring", "hollow ink");
    });
    const soFar = (thetas) => thetas.slice(0, k + 1).map(([slope], j) => [powers[j], slope]);
    if (flipped) path.line(soFar(fits[0]), "thin dotted grey");
    path.line(soFar(fits[flipped]), "purple");
    path.marker([powers[k], w], "circle", "purple", 1.2);
    show(k, strength(powers[k]));
    const loss = maths.sigmoidCrossEntropy(
      y,
      x.map((value) => w * value + w0),
    );
    stage.report(["w:", fixed(w, 2), "purple"], ["log loss:", loss.toPrecision(3)]);
  };
});
