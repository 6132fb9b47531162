// Enter a loss, and see it beside the baseline and the floors that known faults leave.
import { fits, readNumber } from "../../practice/numbers.js";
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

  // What was last typed as the loss, whose digits say how exact it is.
  let typed = readNumber(String(loss));
  const faults = new Map();

  // Returns a function that fills the field in, as if the reader had typed.
  function field(name, value, wanted, allowed, set) {
    const label = add(form, "label");
    add(label, "span", {}, name);
    const input = add(label, "input", { inputmode: "decimal", autocomplete: "off", value });
    function read() {
      try {
        const number = /\d/.test(input.value) && readNumber(input.value);
        if (!number || !allowed(number.value)) throw new Error(`Type ${wanted}.`);
        set(number);
        faults.delete(name);
      } catch (error) {
        faults.set(name, error.message);
      }
      input.setAttribute("aria-invalid", faults.has(name));
      rescale();
    }
    input.onkeydown = (event) => event.stopPropagation(); // The theme would turn the page.
    input.oninput = () => {
      read();
      stage.draw();
    };
    return (text) => {
      input.value = text;
      read();
    };
  }

  const fillLoss = field(
    "loss",
    loss,
    "a number from 0 to 700",
    (x) => x >= 0 && x <= 700,
    (number) => {
      typed = number;
      loss = number.value;
    },
  );
  field(
    "classes",
    classes,
    "a whole number from 2 to 10 million",
    (x) => Number.isInteger(x) && x >= 2 && x <= 1e7,
    ({ value }) => (classes = value),
  );
  const fillRate = field(
    "base rate",
    rate,
    "a share between 0 and 1, such as 0.25 or 25%",
    (x) => x > 0 && x < 1,
    ({ value }) => (rate = value),
  );
  stage.button("Even classes", () => fillRate(`1/${classes}`));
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
      move: ([x]) => fillLoss(x.toFixed(3)),
    });
    plot.marker([at, 5.3], "diamond", "ink");

    const [fault] = faults;
    if (fault) return stage.report([`${fault[0]}:`, fault[1]]);
    // One digit is too few to round to a level: 0 would be close to most of them.
    const near = levels().filter(
      ([, level]) =>
        Math.abs(loss - level) <= 0.01 * level || (typed.digits > 1 && fits(typed, level)),
    );
    stage.report(
      ["perplexity:", String(Number(Math.exp(loss).toPrecision(4)))],
      ["loss minus baseline:", fixed(loss - entropy(rate), 3), "blue"],
      ["close to:", near.map(([name]) => name).join(", or ") || "none of these"],
    );
  };
});
