// The files that a reader has handed to the page. Each is read when it is given.
import { make, quietButton } from "../page/make.js";

const LARGEST = 100e6;
const files = new Map();
const list = make("ul", { className: "given-files", ariaLabel: "Your files" });

export const givenFiles = () => [...files];

function draw() {
  const row = (name) => {
    const remove = quietButton("Remove", () => {
      files.delete(name);
      draw();
    });
    remove.ariaLabel = `Remove ${name}`;
    return make("li", {}, make("code", { translate: false }, name), remove);
  };
  list.replaceChildren(...[...files.keys()].map(row));
}

// The page's one list stands at the end of the bar that was last used.
export const listFiles = (bar) => bar.append(list);

// Says what became of the file.
export async function take(file) {
  if (file.size > LARGEST)
    return `That file is over ${LARGEST / 1e6} MB. Run the code on your own computer.`;
  const bytes = await file.arrayBuffer().catch(() => null);
  if (!bytes) return "That file could not be read.";
  files.set(file.name, new Uint8Array(bytes));
  draw();
  return `The code can now read ${JSON.stringify(file.name)} by that name. The file stays in your browser.`;
}
