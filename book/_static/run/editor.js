// Edit a block where it stands. A clear text box lies over the block, which is redrawn
// as the reader types: a line that is unchanged keeps its colours.
import { make } from "../page/make.js";

export class Editor {
  constructor(block, { run, changed }) {
    Object.assign(this, { block, pre: block.pre, run, changed });
  }

  open(caret) {
    if (!this.box) this.begin();
    this.box.focus({ preventScroll: true });
    this.box.setSelectionRange(caret, caret);
  }

  begin() {
    const value = this.block.code;
    this.printed = [...this.pre.childNodes];
    this.coloured = new Map(Editor.lines(this.printed).map((line) => [line.textContent, line]));
    this.box = make("textarea", {
      value,
      wrap: "off",
      spellcheck: false,
      autocapitalize: "off",
      autocomplete: "off",
      ariaLabel: "Python code. Shift and Enter runs it.",
    });
    this.box.setAttribute("autocorrect", "off");
    this.box.oninput = () => this.draw();
    this.box.onscroll = () => (this.pre.scrollLeft = this.box.scrollLeft);
    this.box.onkeydown = (event) => this.key(event);
    this.pre.parentElement.append(this.box); // Last, so that Tab leads on to Run.
    this.draw();
    this.box.scrollLeft = this.pre.scrollLeft;
    this.changed();
  }

  // Tab is left to move the focus. Enter keeps the indentation, and adds to it after a colon.
  key(event) {
    event.stopPropagation(); // The theme would turn the page, or open the search.
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    if (event.shiftKey || event.ctrlKey || event.metaKey) return this.run();
    const line = this.box.value.slice(0, this.box.selectionStart).split("\n").at(-1);
    const indent = line.match(/^ */)[0] + (line.endsWith(":") ? "    " : "");
    document.execCommand("insertText", false, `\n${indent}`); // Unlike its successors, it can be undone.
  }

  draw() {
    const lines = this.box.value.split("\n");
    this.pre.replaceChildren(
      ...lines.flatMap((line) => [this.coloured.get(line)?.cloneNode(true) ?? line, "\n"]),
    );
  }

  reset() {
    if (!this.box) return;
    this.box.remove();
    this.pre.replaceChildren(...this.printed);
    this.box = null;
  }

  // The highlighted text, as one element for each line, without an example's prompts.
  static lines(nodes) {
    const lines = [make("span")];
    for (const node of nodes.filter((node) => !node.classList?.contains("gp"))) {
      node.textContent.split("\n").forEach((text, k) => {
        if (k) lines.push(make("span"));
        lines.at(-1).append(Object.assign(node.cloneNode(), { textContent: text }));
      });
    }
    return lines;
  }
}
