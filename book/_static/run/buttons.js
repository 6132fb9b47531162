// Under each unfolded block: Run and Edit, and once they are wanted Stop, Reset and a way to
// hand the page a file. A button that has appeared never moves or goes.
import { BLOCKS } from "../blocks/blocks.js";
import { make, quietButton, setText } from "../page/make.js";
import { save, UNSAVED, watch } from "../work/store.js";
import { earlier, IS_LAB, isEdited } from "./earlier.js";
import { Editor } from "./editor.js";
import { givenFiles, listFiles, take } from "./files.js";
import { Output } from "./output.js";
import * as python from "./python.js";

const all = [];
const frame = ({ pre }) => pre.closest(".cell_input") ?? pre.parentElement.parentElement;
const sent = ({ code, original, kind }) => ({ code, original, kind });
const titleOf = (name) =>
  document.getElementById(name).closest(".admonition").querySelector(".admonition-title")
    .textContent;
const KEYS = "Shift+Enter runs. Tab indents. Esc, then Tab, leaves.";

class Controls {
  constructor(block) {
    this.block = block;
    const heading = block.pre.closest("section").querySelector("h1, h2, h3, h4");
    this.title =
      block.kind === "answer" ? titleOf(block.name) : heading.textContent.replace(/#$/, "");
    this.editor = new Editor(block.pre, {
      run: () => this.run(Boolean(block.check)),
      typed: (code) => this.keep({ code, ours: block.ours }),
    });
    this.picker = make("input", { type: "file", hidden: true, onchange: () => this.take() });
    this.later = {
      stop: quietButton("Stop", () => this.running && python.stop()),
      reset: quietButton("Reset", () => this.reset(), "reset"),
      file: quietButton("Use a file", () => this.picker.click()),
    };
    this.status = make("span", { role: "status" });
    this.bar = make(
      "div",
      { className: "run-bar" },
      ...(block.check ? [quietButton("Check", () => this.run(true), "main")] : []),
      quietButton("Run", () => this.run(), block.check ? "run" : "run main"),
      quietButton("Edit", () => this.edit(block.code.length)),
      ...Object.values(this.later),
      this.picker,
      this.status,
    );
    if (IS_LAB && block.kind === "answer") {
      this.ours = make("input", { type: "checkbox", autocomplete: "off" });
      this.ours.onchange = () => this.keep({ ...this.record, ours: this.ours.checked });
      this.status.before(make("label", {}, this.ours, "Use the book's answer in later steps"));
    }
    frame(block).after(this.bar);
    frame(block).id ||= `${block.name}-block`;
    this.booksOutput = block.pre.closest(".cell")?.querySelector(".cell_output");
    this.wanted =
      block.kind === "answer" || /read_csv|read_bytes|read_text|open\(/.test(block.code);
    block.pre.addEventListener("click", () => this.editAtCaret());
    watch(block.name, (record) => {
      this.adopt(record);
      const verdict = record.verdict ? ` Last check: ${record.verdict}.` : "";
      if (!this.running)
        this.say(isEdited(block) ? `Your own version, saved in this browser.${verdict}` : "");
    });
  }

  // Code that is `aside` was put there by Reset, and can be brought back.
  adopt(record) {
    const { block, editor } = this;
    const own = record.aside ? undefined : record.code;
    this.record = record;
    Object.assign(block, { code: own ?? block.original, ours: record.ours });
    if (own === undefined) editor.close();
    else editor.show(own);
    for (const controls of new Set([this, ...all])) controls.show();
  }

  keep(record) {
    this.adopt(record);
    const isWork = record.ours || (record.code ?? this.block.original) !== this.block.original;
    const saved = save(this.block.name, isWork ? { ...record, title: this.title } : null);
    if (!saved) this.say(UNSAVED);
    else if (!this.running) this.say(this.editor.box ? `Saved. ${KEYS}` : "");
    return saved;
  }

  show() {
    const { block, editor, record, later, output } = this;
    this.wanted ||= Boolean(editor.box || this.running || record.aside);
    for (const button of Object.values(later)) button.hidden = !this.wanted;
    later.stop.ariaDisabled = !this.running;
    setText(later.reset, record.aside ? "Undo reset" : "Reset");
    if (this.ours) this.ours.checked = Boolean(block.ours);
    block.pre.parentElement.classList.toggle("own", isEdited(block));
    output?.label(this.ran === this.codeUsed());
    const needs = IS_LAB ? earlier(block) : block.steps.map((step) => BLOCKS[step] ?? {});
    this.booksOutput?.classList.toggle("outdated", [block, ...needs].some(isEdited));
  }

  say(words) {
    setText(this.status, words);
  }

  edit(caret) {
    this.editor.open(this.block.code, caret);
    if (!this.running) this.say(KEYS);
    this.show();
  }

  editAtCaret() {
    const { pre, code } = this.block;
    const selection = getSelection();
    if (!selection.isCollapsed) return; // The reader is selecting text.
    const before = new Range();
    before.selectNodeContents(pre);
    if (pre.contains(selection.anchorNode))
      before.setEnd(selection.anchorNode, selection.anchorOffset);
    // The box will hold an example's code without its prompts and results.
    const lines = before.toString().split("\n");
    const typed = lines.filter((line) => /^(>>>|\.\.\.)/.test(line)).map((line) => line.slice(4));
    this.edit(Math.min(code.length, (pre.querySelector(".gp") ? typed : lines).join("\n").length));
  }

  async take() {
    const [file] = this.picker.files;
    if (!file) return;
    this.say(await take(file));
    this.picker.value = "";
    listFiles(this.bar);
  }

  // The code that the last run took, as it stands now.
  codeUsed() {
    const used = earlier(this.block).filter(({ name }) => this.used.includes(name));
    return JSON.stringify([this.block, ...used].map(({ code }) => code));
  }

  run(checking = false) {
    const { block } = this;
    const given = earlier(block);
    const job = {
      block: sent(block),
      earlier: given.map(sent),
      check: checking ? block.check : "",
    };
    if (this.running === JSON.stringify(job)) return; // The second half of a double click.
    if (this.running) python.stop();
    this.clear();
    this.running = JSON.stringify(job);
    this.say("Starting Python…");
    listFiles(this.bar);
    python.run({ ...job, files: givenFiles() }, (message) => this.hear(message, job, given));
    this.show();
  }

  hear({ type, text }, job, given) {
    const { output } = this;
    if (type === "loading") this.say(text);
    else if (type === "running") {
      const used = JSON.parse(text).map((k) => given[k]);
      this.clear();
      this.output = new Output(this.bar);
      this.used = used.map(({ name }) => name);
      this.ran = JSON.stringify([job.block, ...used].map(({ code }) => code));
      const ours = this.block.solves ? [] : used.filter(({ solves }) => solves);
      const steps = new Set(ours.map(({ solves }) => titleOf(solves).split(".")[0]));
      if (steps.size) this.output.note(`This used the book's answer to ${[...steps].join(", ")}.`);
      this.say("Running…");
    } else if (type === "text" || type === "error") return output.write(type, text);
    else if (type === "figure") output.draw(text);
    else if (type === "blame") {
      output.note(
        "The error arose in ",
        make("a", { href: `#${frame(given[text]).id}` }, "an earlier block"),
        ".",
      );
    } else if (type === "verdict") {
      const verdict = output.judge(text);
      const isCurrent = job.block.code === this.block.code && !this.record.aside;
      const saved = !isCurrent || this.keep({ ...this.record, code: this.block.code, verdict });
      this.ending = `${verdict}. ${saved ? "" : UNSAVED}`;
    } else {
      this.running = null;
      if (type === "failed") this.clear();
      else if (type === "stopped") output?.note("It was stopped before its end.");
      else if (!job.check && !output.parts.children.length) output.note("It printed nothing.");
      this.say(
        {
          done: this.ending || "Finished.",
          stopped: "Stopped.",
          failed: `Python could not run here. ${text}`,
        }[type].trim(),
      );
    }
    this.show();
  }

  clear() {
    this.output?.box.remove();
    this.output = null;
    this.ending = "";
  }

  // The bar stays under the pointer, though the code above it changes its height.
  reset() {
    const top = () => this.bar.getBoundingClientRect().top;
    const [before, { record }] = [top(), this];
    python.stop();
    this.clear();
    const hasOwn = record.aside || isEdited(this.block);
    if (this.keep(hasOwn ? { ...record, aside: !record.aside } : { ours: record.ours })) {
      this.say(
        record.aside ? "Your own version is back." : "The book's version, and a fresh Python.",
      );
    }
    scrollBy({ top: top() - before, behavior: "instant" });
  }
}

for (const block of BLOCKS.filter(({ kind }) => kind !== "folded")) {
  if (block.lacks) {
    const why = `No Run button: this needs ${block.lacks.join(" and ")}, which this page cannot load.`;
    frame(block).after(make("p", { className: "run-bar" }, why));
  } else all.push(new Controls(block));
}
