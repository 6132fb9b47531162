// Fit wide things to a narrow page: wrap text, break formulas, and mark what still scrolls.
import { markScrolling } from "./scrolling.js";

addEventListener("DOMContentLoaded", async () => {
  // Printed text wraps, unless it has columns that are too wide for a phone.
  const PHONE_COLUMNS = 42;
  for (const output of document.querySelectorAll(".cell_output pre")) {
    const rows = output.textContent.split("\n").filter((line) => /\S {2,}\S/.test(line));
    const table = rows.length > 1 && rows.some((row) => row.length > PHONE_COLUMNS);
    output.classList.toggle("wraps", !table);
  }

  // MathJax 3 cannot break a line. So box up a formula's parts, and the browser will break
  // between boxes: at a wide gap if that is enough, or at a relation, or at + and −, and
  // only then inside brackets. Each rule has the depth of brackets at which it applies.
  const RELATION = "mjx-mo[space='4']"; // What follows a relation has the same space.
  const sign = (part) => part.matches("mjx-mo[space='3']:has(.mjx-c2B, .mjx-c2212)");
  const lone = (part) => part.matches(":is(mjx-mi, mjx-msub):first-child"); // As in "L = ...".
  const BREAKS = [
    [0, (_, last) => parseFloat(last.querySelector(":scope > mjx-mspace")?.style.width) >= 1],
    [0, (part, last) => part.matches(RELATION) && !last.matches(RELATION) && !lone(last)],
    [0, sign],
    [1, sign],
  ];
  const [OPEN, CLOSE] = [".mjx-c28, .mjx-c5B, .mjx-c7B", ".mjx-c29, .mjx-c5D, .mjx-c7D"];
  const shows = (part) => part.querySelector("mjx-c:not(mjx-mphantom *)"); // Not an indent.
  function box(parent, [rule, ...finer]) {
    if (!rule) return;
    const [[level, breaksBefore], groups] = [rule, [[]]];
    let depth = 0;
    for (const part of parent.children) {
      const group = groups.at(-1);
      if (depth === level && group.some(shows) && breaksBefore(part, group.at(-1))) groups.push([]);
      groups.at(-1).push(part);
      depth += part.querySelectorAll(OPEN).length - part.querySelectorAll(CLOSE).length;
    }
    parent.classList.add("breakable");
    for (const group of groups) {
      const piece = parent.appendChild(document.createElement("mjx-piece"));
      piece.append(...group);
      box(piece, finer);
    }
  }
  await window.MathJax?.startup?.promise;
  for (const math of document.querySelectorAll(":is(div.math, .derivation > p > .math) mjx-math")) {
    box(math.querySelector(":scope > mjx-mstyle:only-child") ?? math, BREAKS);
  }

  const SCROLLERS = `main :is(pre, mjx-container[display], .derivation > p > .math, .text_html,
    .pst-scrollable-table-container)`;
  document.querySelectorAll(SCROLLERS).forEach(markScrolling);
});
