// The page's blocks of Python, from the marks of _ext/blocks/copying.py, and their copy buttons.
import { make } from "../page/make.js";

const PROMPT = /^(>>>|\.\.\.)( |$)/;

// Each has its facts, the book's code as `original`, and the `code` as it stands now.
export const BLOCKS = [...document.querySelectorAll(".block-mark")].map((mark) => {
  const pre = mark.nextElementSibling.querySelector("pre");
  const lines = pre.textContent.trimEnd().split("\n");
  const prompted = lines
    .filter((line) => PROMPT.test(line))
    .map((line) => line.replace(PROMPT, ""));
  const code = (pre.querySelector(".gp") ? prompted : lines).join("\n");
  return { ...JSON.parse(mark.dataset.facts), pre, original: code, code };
});

// A browser that translates the page must leave code and its output alone.
for (const code of document.querySelectorAll("code, .highlight, .text_html"))
  code.translate = false;

// A copy button takes all the text of its block, hidden or not. So for the length of a
// click, hide there the earlier code that the block needs.
addEventListener(
  "click",
  ({ target }) => {
    const block = BLOCKS.find(
      ({ pre }) => pre === target.closest(".copybtn")?.previousElementSibling,
    );
    if (!block?.steps.length) return;
    const code = block.steps.map((step) => `${BLOCKS[step]?.code ?? step}\n\n`).join("");
    const prompted = block.pre.querySelector(".gp") ? code.replace(/^(?=.*\n)/gm, ">>> ") : code;
    const earlier = make("span", { hidden: true }, prompted);
    block.pre.prepend(earlier);
    setTimeout(() => earlier.remove());
  },
  { capture: true },
);

addEventListener("load", () => {
  for (const { pre, steps } of BLOCKS) {
    const count = steps.filter(Number.isInteger).length;
    const extra = ["its imports", "1 earlier block"][count] ?? `${count} earlier blocks`;
    const button = pre.parentElement.querySelector(".copybtn");
    button.ariaLabel = button.dataset.tooltip = steps.length ? `Copy, with ${extra}` : "Copy";
  }
  // After a copy, the button would go back to the plain word.
  addEventListener("pointerover", ({ target }) => {
    const button = target.closest(".copybtn[aria-label]:not(.success)");
    if (button) button.dataset.tooltip = button.ariaLabel;
  });
});
