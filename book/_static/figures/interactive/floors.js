// Enter a loss, and see it beside the baseline and the floors that known faults leave.
import { add, fixed } from "./drawing.js";
import * as maths from "./maths.js";
import { Stage } from "./stage.js";

Stage.run("floors", (stage, { loss, classes, rate }) => {
  const plot = stage.plot({
    alt: "A bar for each place where a loss gets stuck, and a line at your loss",
    y: [0, 5.7],
    yticks: [],
    height: 260,
    xlabel: "loss (nats)",
    ylabel: "",
  });
  stage.key(
    ["learnt nothing", "patch", "blue"],
    ["perfect model", "patch", "solid orange"],
    ["your loss", "line", "dashed ink"],
  );

  // The entropy when one class has this share, and the others divide the rest evenly.
  const entropy = (share) =>
    -share * Math.log(share) - (1 - share) * Math.log((1 - share) / (classes - 1));
  const levels = () => [
    ["guessing", Math.log(classes), "blue"],
    ["base rate only", entropy(rate), "blue"],
    ["softmax twice", Math.log1p((classes - 1) / Math.E), "solid orange"],
    ["smoothing of 0.1", entropy(0.9 + 0.1 / classes), "solid orange"],
    ...(classes === 2
      ? [
          [
            "sigmoid twice",
            maths.dot([rate, 1 - rate], [Math.log1p(1 / Math.E), Math.LN2]),
            "solid orange",
          ],
        ]
      : []),
  ];

  function rescale() {
    const end = 1.3 * Math.log(classes);
    const gap = [0.2, 0.5, 1, 2, 5, 10].find((size) => end / size < 6);
    plot.x = [0, end];
    plot.xticks = Array.from({ length: Math.floor(end / gap) + 1 }, (_, k) =>
      Number((k * gap).toFixed(1)),
    );
  }

  const form = add(stage.body, "div", { class: "fields" });
  stage.buttons.before(form);

  function field(name, value, range, set) {
    const label = add(form, "label");
    add(label, "span", {}, name);
    const input = add(label, "input", {
      type: "number",
      required: "",
      autocomplete: "off",
      value,
      ...range,
    });
    input.onkeydown = (event) => event.stopPropagation(); // The theme would turn the page.
    input.oninput = () => {
      if (input.validity.valid) set(input.valueAsNumber);
      rescale();
      stage.draw();
    };
    return input;
  }

  const fields = {
    loss: field("loss", loss, { min: 0, max: 700, step: "any" }, (value) => (loss = value)),
    classes: field("classes", classes, { min: 2, max: 1e7, step: 1 }, (value) => (classes = value)),
    "base rate": field(
      "base rate",
      rate,
      { min: 1e-7, max: 1 - 1e-7, step: "any" },
      (value) => (rate = value),
    ),
  };
  stage.button(
    "Even classes",
    () => (fields["base rate"].value = rate = Number((1 / classes).toPrecision(6))),
  );
  rescale();

  return () => {
    const at = Math.min(loss, plot.x[1]);
    plot.line(
      [
        [at, 0],
        [at, 5.3],
      ],
      "dashed ink",
    );
    levels().forEach(([name, level, look], k) => {
      const top = 4.55 - k;
      plot.area(
        [
          [0, top],
          [level, top],
          [level, top - 0.35],
          [0, top - 0.35],
        ],
        look,
      );
      plot.text([0, top], `${name}: ${fixed(level, 3)}`, "start", [5, -5]);
    });
    plot.handle("loss", {
      label: `Your loss, ${loss}`,
      at: [at, 5.3],
      step: 0.001,
      move: ([x]) => (fields.loss.value = loss = x),
    });
    plot.marker([at, 5.3], "diamond", "ink");

    const wrong = Object.entries(fields).find(([, input]) => !input.validity.valid);
    if (wrong) return stage.report([`${wrong[0]}:`, wrong[1].validationMessage]);
    const near = levels().filter(([, level]) => Math.abs(loss - level) <= 0.01 * level);
    stage.report(
      ["perplexity:", String(Number(Math.exp(loss).toPrecision(4)))],
      ["loss minus baseline:", fixed(loss - entropy(rate), 3), "blue"],
      ["close to:", near.map(([name]) => name).join(", or ") || "none of these"],
    );
  };
});
