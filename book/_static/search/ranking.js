// Rank the passages of passages.js for a query, by BM25 with three additions: a word counts
// for more if the index knows it as a topic, so do two words that stand together, and so does
// an index entry that names the query. The stemmer and stop words are Sphinx's.

const WEIGHTS = { names: 4, title: 3, chapter: 1, prose: 1, code: 0.5 };
const WORD = /[\p{L}\p{N}]+/gu;
const STRAY = 0.35; // The worth of a word that is in no index entry or heading.
const TOGETHER = 0.6; // The worth of a pair of words, as a share of their mean.
const SAME_PAGE = 0.85; // What each further passage of one page keeps of its score.
const FILLERS =
  "can s t get getting got use using used mean means meaning explain explained intuition intuitive intuitively way please help need want make exactly really instead actually";
const SAME = {
  rise: "increase increases increasing increased rises rising grow grows growing climbs",
  fall: "decrease decreases decreasing falls falling drops dropping",
  versus: "vs difference differences",
  scikit: "sklearn",
  pytorch: "torch",
  keras: "tensorflow tf",
  infinite: "inf infinity",
  probability: "prob probs proba",
  compute: "calculate calculating calculation",
  huge: "enormous massive",
};

for (const word of FILLERS.split(" ")) stopwords.add(word);
const usual = new Map(
  Object.entries(SAME).flatMap(([word, others]) => others.split(" ").map((other) => [other, word])),
);
const sum = (values) => values.reduce((total, value) => total + value, 0);
const tally = (counts, key, amount = 1) => counts.set(key, (counts.get(key) ?? 0) + amount);

// One stem for both spellings, with or without accents.
const stemmer = new Stemmer(),
  known = new Map();
function stem(word) {
  if (!known.has(word)) {
    const bare = word.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "");
    const american = (usual.get(bare) ?? bare).replace(
      /(?<=...)is(?=e[drs]?$|ers$|ing$|ations?$)/,
      "iz",
    );
    known.set(word, stopwords.has(bare) ? "" : stemmer.stemWord(american));
  }
  return known.get(word);
}
const wordsOf = (text) => text.match(WORD) ?? [];
// A name such as BCELoss stands for itself, and for the words in it.
const parts = (word) => word.split(/(?<=\p{Ll}{2})(?=\p{Lu})|(?<=\p{Lu}{2})(?=\p{Lu}\p{Ll}{2})/u);
export const stems = (text) =>
  wordsOf(text)
    .flatMap((word) => [...new Set([word, ...parts(word)])])
    .map(stem)
    .filter(Boolean);
const pairs = (run) => run.slice(1).map((word, k) => `${run[k]} ${word}`);

const holders = new Map(); // How many passages hold each stem.
const topics = new Set(),
  spellings = new Map();
for (const passage of PASSAGES.all) {
  passage.chapter = PASSAGES.titles[passage.page];
  [passage.counts, passage.pairs] = [new Map(), new Map()];
  for (const [field, weight] of Object.entries(WEIGHTS)) {
    for (const text of [passage[field]].flat()) {
      const run = stems(text);
      for (const word of run) tally(passage.counts, word, weight);
      for (const pair of pairs(run)) tally(passage.pairs, pair, weight);
      if (weight <= 1) continue;
      for (const word of run) topics.add(word);
      for (const word of wordsOf(text.toLowerCase())) tally(spellings, word);
    }
  }
  passage.size = sum([...passage.counts.values()]);
  for (const word of passage.counts.keys()) tally(holders, word);
}
const usualSize = sum(PASSAGES.all.map((passage) => passage.size)) / PASSAGES.all.length;
const rarity = (word) => Math.log(1 + PASSAGES.all.length / (holders.get(word) ?? Infinity));
const value = (word) => rarity(word) * (topics.has(word) ? 1 : STRAY);
export const worth = (words) => sum([...new Set(words)].map(value));

// Whether one letter, or a swap of two neighbours, is all that lies between two words.
function oneSlip(a, b) {
  let k = 0;
  while (k < a.length && a[k] === b[k]) k++;
  const rests = [
    [1, 1],
    [1, 0],
    [0, 1],
  ].some(([i, j]) => a.slice(k + i) === b.slice(k + j));
  return (
    k > 0 &&
    (rests || (a[k] === b[k + 1] && a[k + 1] === b[k] && a.slice(k + 2) === b.slice(k + 2)))
  );
}

// A word that the book lacks may be the start of one of its topics, or a slip away from one.
function meant(typed) {
  const word = typed.toLowerCase();
  if (word.length < 4 || !stem(word) || stems(typed).some((part) => holders.has(part)))
    return typed;
  const near = [...spellings.keys()].filter(
    (other) => other.startsWith(word) || oneSlip(word, other),
  );
  return near.sort((a, b) => spellings.get(b) - spellings.get(a))[0] ?? typed;
}

function score(passage, run) {
  const words = [...new Set(run)],
    held = words.filter((word) => passage.counts.has(word));
  if (!held.length) return 0;
  const damping = 1.2 * (0.5 + (0.5 * passage.size) / usualSize);
  const text = sum(held.map((word) => value(word) / (1 + damping / passage.counts.get(word))));
  const together = sum(
    [...new Set(pairs(run))]
      .filter((pair) => passage.pairs.has(pair))
      .map((pair) => (TOGETHER * worth(pair.split(" "))) / 2 / (1 + 0.5 / passage.pairs.get(pair))),
  );
  // A name counts by the share of it that was asked for, and by how much of the query it answers.
  const named = passage.names.map(stems).map((name) => {
    const shared = worth(name.filter((word) => words.includes(word)));
    return shared && shared * (shared / worth(name)) ** 2 * Math.sqrt(shared / worth(words));
  });
  return (text + together + Math.max(0, ...named)) * Math.sqrt(worth(held) / worth(words));
}

export function search(query) {
  const swaps = [...new Set(wordsOf(query))]
    .map((word) => [word, meant(word)])
    .filter(([a, b]) => a !== b);
  const searched = query.replace(WORD, meant),
    words = stems(searched),
    seen = new Map();
  const best = (a, b) => b.score - a.score;
  const passages = PASSAGES.all
    .map((passage) => ({ passage, score: score(passage, words) }))
    .filter(({ score }) => score > 0)
    .sort(best)
    .map(({ passage, score }) => ({
      passage,
      score: score * SAME_PAGE ** tally(seen, passage.page).get(passage.page),
    }))
    .sort(best)
    .map(({ passage }) => passage);
  const absent = wordsOf(searched).filter(
    (word) => stem(word) && !stems(word).some((part) => holders.has(part)),
  );
  return { passages, words, swaps, absent };
}
