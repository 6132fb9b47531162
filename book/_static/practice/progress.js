// The page "Your work": what is done, what to try again, and all that the browser holds.
import { make, quietButton } from "../page/make.js";
import { piece } from "../work/piece.js";
import { everything, ROOT, save } from "../work/store.js";

const PAGES = JSON.parse(document.getElementById("tasks").textContent);
const holder = document.getElementById("progress");
const link = (page, words, name) =>
  make("a", { href: new URL(`${page}.html${name ? `#${name}` : ""}`, ROOT) }, words);

function state({ name, parts }, pieces) {
  const own = pieces.filter((piece) => piece.name === name || parts.includes(piece.name));
  const verdicts = parts.map((part) => own.find(({ name }) => name === part)?.verdict);
  if (verdicts.includes("Not yet")) return "Try again";
  if (parts.length && verdicts.every(Boolean)) return "Correct";
  return own.length ? "Begun" : "Not begun";
}

function report(page, pieces, wasOpen) {
  const { title = page, tasks = [] } = PAGES[page] ?? {};
  const states = tasks.map((task) => state(task, pieces));
  const [right, again] = ["Correct", "Try again"].map(
    (word) => states.filter((each) => each === word).length,
  );
  const checked = tasks.filter(({ parts }) => parts.length).length;
  const counts = [checked && `${right} of ${checked} correct`, again && `${again} to try again`];
  const summary = make("summary", {}, title, make("span", {}, counts.filter(Boolean).join(", ")));
  const rows = tasks.map((task, k) => {
    const words =
      task.parts.length || states[k] === "Begun" ? states[k] : "Compare with the solution";
    return make(
      "li",
      { className: words === "Try again" ? "again" : "" },
      link(page, task.title, task.name),
      make("span", {}, words),
    );
  });
  const known = tasks.flatMap(({ parts }) => parts);
  const others = pieces.filter(({ name, code }) => code !== undefined || !known.includes(name));
  const open = wasOpen ?? again > 0;
  const fold = make("details", { open }, summary, make("ul", {}, ...rows), ...others.map(piece));
  fold.dataset.page = page;
  return fold;
}

function clear() {
  if (!confirm("Delete all your code and answers in this book? This cannot be undone.")) return;
  for (const { name, page } of everything()) save(name, null, page);
}

function show() {
  const pieces = everything();
  const open = new Map(
    [...holder.querySelectorAll("details")].map((fold) => [fold.dataset.page, fold.open]),
  );
  const of = (page) => pieces.filter((piece) => piece.page === page);
  const pages = [...new Set([...Object.keys(PAGES), ...pieces.map(({ page }) => page)])];
  const listed = pages.filter((page) => PAGES[page]?.tasks.length || of(page).length);
  holder.replaceChildren(
    make(
      "p",
      {},
      pieces.length
        ? quietButton("Clear everything", clear)
        : "This browser holds none of your work.",
    ),
    ...listed.map((page) => report(page, of(page), open.get(page))),
  );
}

addEventListener("work", show);
show();
