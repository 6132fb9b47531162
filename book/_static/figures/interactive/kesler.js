// One score per class, by Kesler's construction. The tests compare it with the package.
import * as maths from "./maths.js";

const TOUCHING = 1e-9;
const dot = (u, v) => maths.sum(u.map((value, j) => value * v[j]));
const plus = (u, t, v) => u.map((value, j) => value + t * v[j]);
export const combine = (rows, weights) =>
  rows[0].map((_, j) =>
    dot(
      weights,
      rows.map((row) => row[j]),
    ),
  );

// The weights that bring a sum of independent rows nearest to the target (Gram–Schmidt).
function leastSquares([first, ...rest], target) {
  if (!first) return [];
  const along = (row) => dot(row, first) / dot(first, first);
  const across = (row) => plus(row, -along(row), first);
  const others = leastSquares(rest.map(across), across(target));
  return [along(target) - dot(others, rest.map(along)), ...others];
}

// The weights of the shortest convex combination, by non-negative least squares.
function shortest(vectors) {
  const rows = vectors.map((u) => [...u, 1]);
  const target = [...vectors[0].map(() => 0), 1];
  let weights = rows.map(() => 0);
  for (let round = 0; round < 20 * rows.length; round++) {
    const missing = plus(target, -1, combine(rows, weights));
    const gains = rows.map((row, n) => (weights[n] > 0 ? 0 : dot(row, missing)));
    const best = gains.indexOf(Math.max(...gains));
    if (gains[best] < 1e-13) break;
    let used = [...rows.keys()].filter((n) => weights[n] > 0 || n === best);
    // Walk toward the best weights for these rows, dropping any that reaches zero.
    for (let t = 0; t < 1; used = used.filter((n) => weights[n] > 0)) {
      const aim = leastSquares(
        used.map((n) => rows[n]),
        target,
      );
      const way = weights.map((w, n) => (aim[used.indexOf(n)] ?? 0) - w);
      t = Math.min(1, ...used.map((n) => (way[n] < 0 ? -weights[n] / way[n] : 1)));
      weights = plus(weights, t, way).map((w) => (w > 1e-13 ? w : 0));
    }
  }
  return weights.map((w) => w / maths.sum(weights));
}

// Either scores, as (w₁, w₂, w₀) for each class, or a witness. Labels count from 0.
export function separate(points, labels) {
  const classes = [...new Set(labels)].sort();
  const contests = labels.flatMap((own, row) =>
    classes.filter((rival) => rival !== own).map((rival) => ({ row, own, rival })),
  );
  const rows = contests.map(({ row, own, rival }) =>
    classes.flatMap((i) => [...points[row], 1].map((x) => x * ((i === own) - (i === rival)))),
  );
  const weights = shortest(rows);
  const theta = combine(rows, weights);
  if (Math.hypot(...theta) > TOUCHING) {
    return { scores: classes.map((i) => theta.slice(3 * i, 3 * i + 3)) };
  }
  const witness = contests.map((contest, n) => ({ ...contest, weight: weights[n] }));
  return { witness: witness.filter(({ weight }) => weight > TOUCHING) };
}

// The part of a polygon where the score `own` is at least the score `rival`.
export function clip(polygon, own, rival) {
  const lead = (point) => dot(plus(own, -1, rival), [...point, 1]);
  return polygon.flatMap((u, k) => {
    const v = polygon[(k + 1) % polygon.length];
    const crossing = plus(u, lead(u) / (lead(u) - lead(v)), maths.minus(v, u));
    return [...(lead(u) >= 0 ? [u] : []), ...(lead(u) * lead(v) < 0 ? [crossing] : [])];
  });
}
