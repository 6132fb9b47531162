// Edit the results of a tournament, and watch the ratings settle or run away as they are fitted.
import { fixed } from "./drawing.js";
import * as maths from "./maths.js";
import { Stage } from "./stage.js";

Stage.run("tournament", (stage, { names, wins }) => {
  const [GAMES, STEPS, LIMIT] = [wins[0][1] + wins[1][0], 10, 9];
  const LOOKS = [
    ["triangle", "orange"],
    ["circle", "blue"],
    ["square", "green"],
    ["diamond", "purple"],
  ];
  const players = names.map((_, i) => i);

  // Each row ends with its right-hand side. The matrix is positive definite, so no pivot is 0.
  function solve(rows) {
    for (const j of players) {
      const pivot = rows[j].map((value) => value / rows[j][j]);
      rows = rows.map((row, i) =>
        i === j ? pivot : row.map((value, k) => value - row[j] * pivot[k]),
      );
    }
    return rows.map((row) => row.at(-1));
  }

  // Adding 1 to every entry of the curvature keeps the ratings' mean at 0.
  function newtonStep(z) {
    const step = solve(
      players.map((i) => {
        const p = z.map((rival) => 1 / (1 + Math.exp(rival - z[i])));
        const curvature = p.map((chance) => GAMES * chance * (1 - chance));
        const slope = maths.sum(players.map((k) => (k === i ? 0 : GAMES * p[k] - wins[i][k])));
        return [...curvature.map((c, k) => 1 - c + (k === i ? maths.sum(curvature) : 0)), slope];
      }),
    );
    return z.map((rating, i) => rating - step[i]);
  }

  // The players from whom a chain of wins leads to everyone.
  function leaders() {
    const chain = players.map((i) => players.map((k) => i === k || wins[i][k] > 0));
    for (const via of players)
      for (const i of players)
        for (const k of players) {
          chain[i][k] ||= chain[i][via] && chain[via][k];
        }
    return names.filter((_, i) => chain[i].every(Boolean));
  }

  const plot = stage.plot({
    alt: "Each player's rating against the steps of fitting",
    x: [-0.6, STEPS + 0.5],
    y: [-LIMIT, LIMIT],
    xticks: [0, 2, 4, 6, 8, 10],
    yticks: [-8, -4, 0, 4, 8],
    height: 220,
    xlabel: "steps of fitting",
    ylabel: "rating",
  });
  stage.key(...names.map((name, i) => [name, ...LOOKS[i]]));
  const pairs = players.flatMap((i) =>
    players.slice(i + 1).map((k) => {
      const move = (won) => ([wins[i][k], wins[k][i]] = [won, GAMES - won]);
      return [i, k, stage.slider(`${names[i]}–${names[k]}`, { min: 0, max: GAMES, step: 1 }, move)];
    }),
  );

  return () => {
    const path = [players.map(() => 0)];
    while (path.length <= STEPS) path.push(newtonStep(path.at(-1)));
    for (const i of players)
      plot.line(
        path.map((z, step) => [step, z[i]]),
        `thin ${LOOKS[i][1]}`,
      );
    path.forEach((z, step) => {
      for (const i of players.filter((k) => Math.abs(z[k]) <= LIMIT)) {
        // Players who are level, or nearly, stand side by side.
        const level = players.filter((k) => Math.abs(z[k] - z[i]) < 0.4);
        const apart = Math.min(0.96 / level.length, 100 / plot.w);
        const aside = apart * (level.indexOf(i) - (level.length - 1) / 2);
        plot.marker([step + aside, z[i]], ...LOOKS[i], 0.7);
      }
    });
    for (const [i, k, show] of pairs) show(wins[i][k], `${wins[i][k]}–${wins[k][i]}`);
    const top = leaders();
    if (top.length < names.length)
      stage.report(["No finite ratings. Unbeaten by the rest:", top.join(", ")]);
    else stage.report(...names.map((name, i) => [name, fixed(path.at(-1)[i], 2), LOOKS[i][1]]));
  };
});
