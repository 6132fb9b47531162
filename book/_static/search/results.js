// Show what ranking.js finds, and say what was searched.
import { make } from "../page/make.js";
import * as ranking from "./ranking.js";

(() => {
  const [SHOWN, EXCERPT, LONGEST_QUERY] = [20, 260, 1000];
  const query = new URLSearchParams(location.search).get("q")?.trim().slice(0, LONGEST_QUERY);
  if (!query) return;
  for (const box of document.querySelectorAll("input[name=q]")) box.value = query;
  const { passages, words, swaps, absent } = ranking.search(query);
  const matches = (text) => ranking.stems(text).filter((word) => words.includes(word));

  // The paragraph that best answers the query, from the sentence where it begins to.
  function excerpt(passage) {
    const answer = (text) => ranking.worth(matches(text));
    const merit = (text) => (answer(text) + 1) * Math.min(text.length, 80);
    const best = passage.prose.reduce((a, b) => (merit(b) > merit(a) ? b : a), "");
    const sentences = best.split(/(?<=[.?] )(?=[A-Z])/),
      answers = sentences.map(answer);
    const rest = sentences.slice(answers.indexOf(Math.max(...answers))).join("");
    const text = rest.length < 80 ? best.slice(best.length > EXCERPT ? -rest.length : 0) : rest;
    const shown = text.length > EXCERPT ? text.slice(0, EXCERPT).replace(/ \S*$/, " …") : text;
    return shown
      .split(/([\p{L}\p{N}]+)/u)
      .map((part, k) => (k % 2 && matches(part).length ? make("mark", {}, part) : part));
  }

  function result(passage) {
    const { page, anchor, chapter, title } = passage;
    const link = make(
      "a",
      { href: `${page}.html#${anchor}` },
      title === chapter ? title : `${chapter} › ${title}`,
    );
    return make("li", {}, link, make("p", { className: "context" }, ...excerpt(passage)));
  }

  const summary = [
    ...swaps.map(
      ([typed, meant]) => `The book does not use “${typed}”, so this searched for “${meant}”. `,
    ),
    absent.length ? `The book does not use “${absent.join("” or “")}”. ` : "",
    passages.length
      ? "The closest passages come first. You can also try the "
      : "Nothing was found. Try the ",
    make("a", { href: "genindex.html" }, "index"),
    ".",
  ];
  document
    .getElementById("search-results")
    .append(
      make("p", { className: "search-summary", role: "status" }, ...summary),
      make("ul", { className: "search" }, ...passages.slice(0, SHOWN).map(result)),
    );
})();
