// A page's notebook, with the reader's own code and answers in it.
import { readText, saveText } from "../export/downloads.js";

const textCell = (source) => ({ cell_type: "markdown", metadata: {}, source });
const codeCell = (source) => ({
  ...textCell(source),
  cell_type: "code",
  execution_count: null,
  outputs: [],
});

export async function downloadWith(pieces, address) {
  const notebook = JSON.parse(await readText(address));
  const { cells } = notebook;
  for (const { name, title, code, typed, aside } of pieces) {
    if (aside || (code ?? typed) === undefined) continue;
    // The checks of an exercise have its name, and then a number.
    const find = (name) => cells.findLastIndex(({ metadata }) => metadata.saved_as === name);
    const place =
      find(name) >= 0 || code !== undefined ? find(name) : find(name.replace(/-\d+$/, ""));
    const mine = code === undefined ? textCell(`    Your answer: ${typed}`) : codeCell(code);
    if (place < 0) cells.push(textCell(`    Your work on: ${title}`), mine);
    else if (cells[place].cell_type === "code") cells[place].source = code;
    else cells.splice(place + 1, 0, mine);
  }
  cells.forEach((cell, k) => (cell.id ??= `yours-${k}`));
  saveText(address.split("/").at(-1), JSON.stringify(notebook, null, 1));
}
