// Edit a block where it stands: a plain text box takes the place of the coloured code.
import { make, setText } from "../page/make.js";

const INDENT = "    ";

export class Editor {
  constructor(pre, { run, typed }) {
    Object.assign(this, { pre, run, typed, coloured: [...pre.childNodes] });
  }

  show(code) {
    if (!this.box) this.pre.replaceChildren();
    this.box ??= this.makeBox();
    if (this.box.value !== code) this.box.value = code;
    this.box.rows = code.split("\n").length;
    setText(this.pre, code); // Out of sight, for the copy button and for paper.
  }

  open(code, caret) {
    const { scrollLeft } = this.pre;
    const isNew = !this.box;
    this.show(code);
    if (isNew) {
      this.box.setSelectionRange(caret, caret);
      this.box.scrollLeft = scrollLeft;
      this.firstCaret = caret;
    }
    this.box.focus({ preventScroll: true });
  }

  close() {
    if (!this.box) return;
    this.box.remove();
    this.box = null;
    this.pre.replaceChildren(...this.coloured);
  }

  makeBox() {
    const box = make("textarea", {
      wrap: "off",
      spellcheck: false,
      autocapitalize: "off",
      autocomplete: "off",
      translate: false,
      ariaLabel: "Python code. Shift and Enter runs it. Escape and then Tab leaves it.",
    });
    box.setAttribute("autocorrect", "off");
    box.oninput = () => this.typed(box.value);
    box.onkeydown = (event) => this.key(event);
    box.onmousedown = (event) => this.press(event);
    return this.pre.parentElement.appendChild(box); // Last, so that Tab leads on to Run.
  }

  // A double click whose first half opened the box means the word that was under it then.
  press(event) {
    const { box, firstCaret: caret } = this;
    this.firstCaret = undefined;
    if (event.detail !== 2 || caret === undefined) return;
    event.preventDefault();
    const before = box.value.slice(0, caret).match(/\w*$/)[0];
    const after = box.value.slice(caret).match(/^\w*/)[0];
    box.setSelectionRange(caret - before.length, caret + after.length);
  }

  key(event) {
    event.stopPropagation(); // The theme would turn the page, or open the search.
    const { key, shiftKey, ctrlKey, metaKey, altKey, isComposing } = event;
    const mayLeave = this.escaped;
    if (key !== "Shift") this.escaped = key === "Escape";
    if (isComposing || altKey) return;
    if (key === "Enter") {
      event.preventDefault();
      if (shiftKey || ctrlKey || metaKey) this.run();
      else this.newLine();
    } else if (key === "Tab" && !mayLeave && !ctrlKey && !metaKey) {
      event.preventDefault();
      this.indent(shiftKey);
    }
  }

  insert(text) {
    document.execCommand("insertText", false, text); // Unlike its successors, it can be undone.
  }

  // A new line keeps the indentation, and adds to it after a colon.
  newLine() {
    const line = this.box.value.slice(0, this.box.selectionStart).split("\n").at(-1);
    this.insert(`\n${line.match(/^ */)[0]}${/^[^#]*: *$/.test(line) ? INDENT : ""}`);
    this.box.scrollLeft = 0;
  }

  // Move every line that the selection touches.
  indent(outward) {
    const { value, selectionStart: start, selectionEnd: end } = this.box;
    const first = value.slice(0, start).lastIndexOf("\n") + 1;
    const last = `${value}\n`.indexOf("\n", Math.max(start, end - 1));
    const lines = value.slice(first, last);
    const moved = outward ? lines.replace(/^ {1,4}/gm, "") : lines.replace(/^/gm, INDENT);
    if (moved === lines) return;
    this.box.setSelectionRange(first, last);
    this.insert(moved);
    const to = Math.max(first, end + moved.length - lines.length);
    this.box.setSelectionRange(start === end ? to : first, to);
  }
}
