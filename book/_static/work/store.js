// The reader's work, kept in their browser. The appendix "Your work" gives the format.
// Each piece has a key of its own, so one tab never writes over another's pieces.
import { attempt } from "../page/storage.js";

export const ROOT = new URL(document.documentElement.dataset.content_root, location);
export const PAGE = DOCUMENTATION_OPTIONS.pagename;
export const UNSAVED = "Not saved: this browser's storage is blocked or full.";
const VERSION = 1;
const PREFIX = `from-bits-to-margins ${VERSION} ${ROOT.pathname} `;
const watchers = new Map();

const read = (key) => attempt(() => JSON.parse(localStorage.getItem(key))) ?? {};

// Whether it worked. With no record, the piece is forgotten.
export function save(name, record, page = PAGE) {
  const key = `${PREFIX}${page} ${name}`;
  const saved = attempt(() => {
    if (record) localStorage.setItem(key, JSON.stringify(record));
    else localStorage.removeItem(key);
    return true;
  }, false);
  dispatchEvent(new Event("work"));
  return saved;
}

// Every piece in this book, each with its page and its name.
export function everything() {
  const keys = attempt(() => Object.keys(localStorage), []).filter((key) => key.startsWith(PREFIX));
  return keys.sort().map((key) => {
    const [page, name] = key.slice(PREFIX.length).split(" ");
    return { ...read(key), page, name };
  });
}

// Show a piece now, and again whenever another tab or page has changed it.
export function watch(name, show) {
  const key = `${PREFIX}${PAGE} ${name}`;
  watchers.set(key, show);
  show(read(key));
}

export const isWatched = (name) => watchers.has(`${PREFIX}${PAGE} ${name}`);

function catchUp(changed) {
  for (const [key, show] of watchers) if (!changed || key === changed) show(read(key));
  dispatchEvent(new Event("work"));
}
addEventListener("storage", ({ key }) => catchUp(key));
addEventListener("pageshow", ({ persisted }) => persisted && catchUp());
