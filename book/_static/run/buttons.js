// Under each unfolded block: Run, Edit, Stop, Reset, and a way to hand the page a file.
import { BLOCKS } from "../blocks/blocks.js";
import { make } from "../page/make.js";
import { markScrolling } from "../page/scrolling.js";
import { Editor } from "./editor.js";
import { python } from "./python.js";

const LARGEST_FILE = 100e6;
const files = new Map();
const cells = BLOCKS.filter(({ kind }) => kind === "cell" || kind === "example");
for (const block of BLOCKS) block.original = block.code;

const precedes = (one, other) =>
  one.pre.compareDocumentPosition(other.pre) & Node.DOCUMENT_POSITION_FOLLOWING;
// A reader's answer may use the chapter's blocks, but not the solutions.
const earlier = (block) =>
  cells.filter(
    (cell) => precedes(cell, block) && !(block.kind === "answer" && cell.pre.closest(".solution")),
  );
const sent = ({ code, original, kind }) => ({ code, original, kind });

class Controls {
  constructor(block) {
    this.block = block;
    this.editor = new Editor(block, { run: () => this.run(), changed: () => this.show() });
    const button = (name, onclick) =>
      make("button", { type: "button", className: "quiet-button", onclick }, name);
    this.picker = make("input", { type: "file", hidden: true, onchange: () => this.take() });
    this.buttons = {
      run: button("Run", () => this.run()),
      stop: button("Stop", () => python.stop()),
      edit: button("Edit", () => this.editor.open(block.code.length)),
      reset: button("Reset", () => this.reset()),
      file: button("Use a file", () => this.picker.click()),
    };
    this.buttons.run.classList.add("run");
    this.progress = make("progress", { hidden: true, ariaLabel: "Download" });
    this.status = make("span", { role: "status" });
    this.bar = make(
      "div",
      { className: "run-bar" },
      ...Object.values(this.buttons),
      this.picker,
      this.progress,
      this.status,
    );
    frame(block).after(this.bar);
    block.pre.addEventListener("click", () => this.editAtCaret());
    this.show();
  }

  show() {
    const { stop, edit, reset, file } = this.buttons,
      editing = Boolean(this.editor.box);
    if (!this.running && document.activeElement === stop) this.buttons.run.focus();
    stop.hidden = !this.running;
    edit.hidden = editing;
    reset.hidden = !editing && !this.output;
    file.hidden = !editing && !/read_csv|read_bytes|read_text|open\(/.test(this.block.code);
  }

  editAtCaret() {
    const selection = getSelection();
    if (!selection.isCollapsed) return; // The reader is selecting text.
    const before = new Range();
    before.selectNodeContents(this.block.pre);
    if (this.block.pre.contains(selection.anchorNode))
      before.setEnd(selection.anchorNode, selection.anchorOffset);
    const prompted = this.block.pre.querySelector(".gp"),
      code = this.block.code;
    this.editor.open(
      prompted || this.block.kind === "answer" ? code.length : before.toString().length,
    );
  }

  take() {
    const [file] = this.picker.files;
    if (!file) return;
    this.picker.value = "";
    if (file.size > LARGEST_FILE)
      return this.say(
        `That file is over ${LARGEST_FILE / 1e6} MB. Run the code on your own computer.`,
      );
    files.set(file.name, file);
    this.say(
      `The code can now read ${JSON.stringify(file.name)} by that name. The file stays in your browser.`,
    );
  }

  say(words) {
    if (this.status.textContent !== words) this.status.textContent = words;
  }

  run() {
    if (this.running) python.stop();
    this.running = this.stale = true;
    this.say("Starting Python…");
    const job = {
      block: sent(this.block),
      earlier: earlier(this.block).map(sent),
      files: [...files.values()],
    };
    python.run(job, (message) => this.hear(message));
    this.show();
  }

  hear(message) {
    const { type } = message;
    this.progress.hidden = type !== "loading";
    if (type === "loading") {
      this.say(message.words);
      if (message.share) this.progress.value = message.share;
      else this.progress.removeAttribute("value");
    } else if (type === "running") {
      this.stale = true;
      this.say("Running…");
    } else if (type === "text" || type === "error") {
      const last = this.freshOutput().lastChild;
      if (last.className === type) last.append(message.text);
      else markScrolling(this.output.appendChild(make("pre", { className: type }, message.text)));
    } else if (type === "figure") {
      const src = `data:image/png;base64,${message.text}`;
      this.freshOutput().append(
        make("img", { src, alt: "The figure that your run drew", className: "dark-light" }),
      );
    } else {
      this.running = false;
      if (type === "done" && this.freshOutput().children.length === 1)
        this.output.append(make("p", {}, "It printed nothing."));
      this.say(
        {
          done: "Finished.",
          stopped: "Stopped.",
          failed: `Python could not run here. ${message.why}`,
        }[type],
      );
      this.show();
    }
  }

  // The printed output stays until a run has something to put in its place.
  freshOutput() {
    if (this.stale) {
      if (this.block.kind === "example" && !this.editor.box) this.editor.begin(); // It holds its results.
      this.output?.remove();
      this.output = make(
        "div",
        { className: "your-run" },
        make("p", { className: "whose" }, "Your run"),
      );
      this.bar.after(this.output);
      this.stale = false;
    }
    return this.output;
  }

  reset() {
    if (this.running) python.stop();
    this.editor.reset();
    this.output?.remove();
    this.output = null;
    this.say("");
    this.buttons.run.focus();
    this.show();
  }
}

const frame = ({ pre }) => pre.closest(".cell_input") ?? pre.parentElement.parentElement;

for (const block of BLOCKS.filter(({ kind }) => kind !== "folded")) {
  if (!block.lacks) new Controls(block);
  else
    frame(block).after(
      make(
        "p",
        { className: "run-bar" },
        `No Run button: this needs ${block.lacks.join(" and ")}, which this page cannot load.`,
      ),
    );
}

for (const solution of document.querySelectorAll("details.solution")) {
  const pre = make("pre", {}, "# Try your answer here.\n\n");
  const highlight = make("div", { className: "highlight" }, pre);
  solution.before(make("div", { className: "your-answer" }, make("div", {}, highlight)));
  markScrolling(pre);
  new Controls({
    kind: "answer",
    pre,
    original: "",
    get code() {
      return pre.textContent.replace(/\n$/, "");
    },
  });
}
