// What the browser must compute for itself. The tests compare each of these
// functions with its counterpart in the package.

const TOUCHING = 1e-9;
export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const dot = (u, v) => u[0] * v[0] + u[1] * v[1];
const cross = (u, v) => u[0] * v[1] - u[1] * v[0];
export const minus = (u, v) => [u[0] - v[0], u[1] - v[1]];
export const blend = (u, v, t) => [u[0] + t * (v[0] - u[0]), u[1] + t * (v[1] - u[1])];
export const gap = (u, v) => Math.hypot(...minus(u, v));

// Where a rising function crosses zero, between two ends.
export function root(rising, low, high) {
  for (let k = 0; k < 60; k++) {
    const middle = (low + high) / 2;
    [low, high] = rising(middle) < 0 ? [middle, high] : [low, middle];
  }
  return low;
}

export const crossEntropyBits = (p, q) =>
  sum(p.map((share, i) => (share > 0 ? -share * Math.log2(q[i]) : 0)));

export const gaussianCrossEntropy = (meanP, sdP, meanQ, sdQ) =>
  Math.log(sdQ * Math.sqrt(2 * Math.PI)) + (sdP ** 2 + (meanP - meanQ) ** 2) / (2 * sdQ ** 2);

export const sigmoidCrossEntropy = (y, logits) =>
  sum(logits.map((z, n) => Math.max(y[n] ? -z : z, 0) + Math.log1p(Math.exp(-Math.abs(z))))) /
  y.length;

export const sigmoid = (z) => 1 / (1 + Math.exp(-z));

export function logSoftmax(logits) {
  const top = logits.indexOf(Math.max(...logits));
  const rivals = sum(logits.map((z, i) => (i === top ? 0 : Math.exp(z - logits[top]))));
  return logits.map((z) => z - logits[top] - Math.log1p(rivals));
}

// Theta at the start and after each nudge, with the row that was added and those now wrong.
export function perceptron(X, s, most) {
  const U = X.map((x, n) => [...x, 1].map((part) => s[n] * part));
  const run = [];
  for (let [theta, row] = [[0, 0, 0], -1]; run.length <= most; ) {
    const wrong = [...U.keys()].filter((n) => sum(U[n].map((part, j) => part * theta[j])) <= 0);
    run.push({ theta, row, wrong });
    if (!wrong.length) break;
    row = wrong.find((n) => n > row) ?? wrong[0];
    theta = theta.map((part, j) => part + U[row][j]);
  }
  return run;
}

export const distance = (normal, offset, x) => (dot(normal, x) - offset) / Math.hypot(...normal);

// The corners of the convex hull, anticlockwise: a lower chain, then an upper.
export function hull(points) {
  const sorted = [...points].sort((u, v) => u[0] - v[0] || u[1] - v[1]);
  const chain = (run) => {
    const kept = [];
    const turn = (x) => cross(minus(kept.at(-1), kept.at(-2)), minus(x, kept.at(-2)));
    for (const x of run) {
      while (kept.length > 1 && turn(x) <= TOUCHING) kept.pop();
      kept.push(x);
    }
    return kept.slice(0, -1);
  };
  return sorted.length < 2 ? sorted : [...chain(sorted), ...chain(sorted.reverse())];
}

const span = ([u, v]) => gap(u, v);
const edges = (corners) => corners.map((u, k) => [u, corners[(k + 1) % corners.length]]);

function nearestOnEdge(x, [u, v]) {
  const along = minus(v, u);
  const t = dot(minus(x, u), along) / dot(along, along) || 0;
  return blend(u, v, Math.min(1, Math.max(0, t)));
}

const contains = (sides, x) =>
  sides.every(([u, v]) => cross(minus(v, u), minus(x, u)) > TOUCHING) ||
  sides.some((side) => gap(x, nearestOnEdge(x, side)) < TOUCHING);

function crossing([a, b], [c, d]) {
  const slant = cross(minus(b, a), minus(d, c));
  const s = cross(minus(c, a), minus(d, c)) / slant;
  const t = cross(minus(c, a), minus(b, a)) / slant;
  const meet = Math.abs(slant) > TOUCHING && s >= 0 && s <= 1 && t >= 0 && t <= 1;
  return meet ? [blend(a, b, s)] : [];
}

// For x in the hull of the points: at most three of them, each with its weight in x.
export function mixture(x, points) {
  const same = points.find((u) => gap(u, x) < TOUCHING);
  if (same) return [[same, 1]];
  const sides = edges(hull(points));
  const side = sides.find((ends) => gap(x, nearestOnEdge(x, ends)) < TOUCHING);
  if (side) return side.map((u, k) => [u, gap(x, side[1 - k]) / span(side)]);
  // Cut the hull into triangles. A corner's weight is the share of area across from it.
  const area = (u, v, w) => cross(minus(v, u), minus(w, u));
  return sides
    .slice(1, -1)
    .map((ends) => [sides[0][0], ...ends])
    .map((three) => three.map((u, k) => [u, area(...three.with(k, x)) / area(...three)]))
    .find((parts) => parts.every(([, weight]) => weight > -TOUCHING))
    .filter(([, weight]) => weight > TOUCHING);
}

// Either the shortest segment and the widest margin, or two points that are in both hulls:
// a central one, and the simplest, which is a sample if any will do.
export function separate(negative, positive) {
  const [low, high] = [negative, positive].map((points) => edges(hull(points)));
  const shared = [
    ...negative.filter((x) => contains(high, x)),
    ...positive.filter((x) => contains(low, x)),
    ...low.flatMap((one) => high.flatMap((other) => crossing(one, other))),
  ];
  if (shared.length) {
    const point = [0, 1].map((j) => sum(shared.map((x) => x[j])) / shared.length);
    return { point, simplest: shared[0] };
  }
  const segment = [
    ...negative.flatMap((x) => high.map((side) => [x, nearestOnEdge(x, side)])),
    ...positive.flatMap((x) => low.map((side) => [nearestOnEdge(x, side), x])),
  ].reduce((best, pair) => (span(pair) < span(best) ? pair : best));
  const length = gap(...segment);
  const normal = minus(segment[1], segment[0]).map((part) => part / length);
  const offset = dot(normal, blend(...segment, 0.5));
  return { segment, normal, offset, margin: length / 2 };
}
