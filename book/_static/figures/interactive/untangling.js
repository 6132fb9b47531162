// Scrub through a network's training. Every frame was computed when the book was built.
import { fixed, signed } from "./drawing.js";
import { Stage } from "./stage.js";

Stage.run("untangling", (stage, film) => {
  const { steps, labels, thousandths } = film;
  const CLASSES = [
    ["circle", "blue"],
    ["square", "green"],
    ["triangle", "orange"],
  ];
  let k = steps.indexOf(20);
  const plot = stage.plot({
    alt: "Three fixed wedges, one for each class, and the points as the last layer sees them",
    x: [-1.1, 1.1],
    y: [-1.1, 1.1],
    xticks: [-1, 0, 1],
    yticks: [-1, 0, 1],
    xlabel: "from class 1 toward class 3",
    ylabel: "toward class 2",
  });
  stage.key(...CLASSES.map((look, i) => [`class ${i + 1}`, ...look]));
  const range = { min: 0, max: steps.length - 1, step: 1 };
  const show = stage.slider("step", range, (index) => (k = index));
  // Class i has the top logit within 60° of its own direction.
  const far = (degrees) => [Math.cos, Math.sin].map((f) => 4 * f((degrees * Math.PI) / 180));

  return () => {
    CLASSES.forEach(([, colour], i) => {
      const own = 210 - 120 * i;
      plot.area([[0, 0], far(own - 60), far(own + 60)], `tint ${colour}`);
      plot.line([[0, 0], far(own + 60)], "thin grey");
    });
    thousandths[k].forEach((point, n) => {
      const [shape, colour] = CLASSES[labels[n]];
      plot.marker(
        point.map((value) => value / 1000),
        shape,
        `${colour} faint`,
        0.7,
      );
    });
    show(k, steps[k].toLocaleString("en"));
    stage.report(
      ["mistakes:", film.mistakes[k]],
      ["loss:", fixed(film.losses[k], 4)],
      ["normalised margin:", signed(film.margins[k].toPrecision(3))],
    );
  };
});
