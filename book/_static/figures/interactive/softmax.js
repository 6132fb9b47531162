// Move three logits and the temperature, and see the probabilities and the loss.
import { fixed } from "./drawing.js";
import * as maths from "./maths.js";
import { Stage } from "./stage.js";

Stage.run("softmax", (stage, { names, logits, truth }) => {
  const MOST = 6;
  let temperature = 1;
  const axes = {
    x: [-0.6, 2.6],
    xticks: [...names.entries()],
    height: 130,
    half: true,
    xlabel: "",
  };
  const scores = stage.plot({
    ...axes,
    alt: "One bar for each logit",
    y: [-MOST, MOST],
    yticks: [-MOST, 0, MOST],
    ylabel: "logit",
  });
  const shares = stage.plot({
    ...axes,
    alt: "One bar for each probability",
    y: [0, 1.15],
    yticks: [0, 0.5, 1],
    ylabel: "probability",
  });
  stage.key(
    ["the true class", "patch", "solid orange"],
    ["the others", "patch", "blue"],
    ["divided by T", "patch", "hollow dashed ink"],
  );
  const shows = names.map((name, i) =>
    stage.slider(name, { min: -MOST, max: MOST, step: 0.25 }, (value) => (logits[i] = value)),
  );
  const showT = stage.slider("T", { min: 0.25, max: 5, step: 0.05 }, (T) => (temperature = T));
  const adder = stage.button("Add 1 to all", () => (logits = logits.map((z) => z + 1)));

  return () => {
    const logs = maths.logSoftmax(logits.map((z) => z / temperature));
    logs.forEach((log, i) => {
      const [p, look] = [Math.exp(log), i === truth ? "solid orange" : "blue"];
      scores.bar(i, logits[i], look);
      if (temperature !== 1) scores.bar(i, logits[i] / temperature, "hollow dashed ink");
      shares.bar(i, p, look);
      shares.text([i, p], fixed(p, 3), "", [0, -5]);
      shows[i](logits[i], fixed(logits[i], 2));
    });
    scores.line(
      scores.x.map((x) => [x, 0]),
      "thin grey",
    );
    showT(temperature, fixed(temperature, 2));
    adder.disabled = Math.max(...logits) + 1 > MOST;
    // Neither number is ever 0, so neither is rounded to it.
    stage.report(
      ["the truth gets", Math.exp(logs[truth]).toPrecision(3), "orange"],
      ["loss in nats:", (-logs[truth]).toPrecision(4)],
    );
  };
});
