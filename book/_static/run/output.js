// What one run printed and drew.
import { make, setText } from "../page/make.js";
import { markScrolling } from "../page/scrolling.js";

export class Output {
  constructor(bar) {
    this.whose = make("p", { className: "whose" });
    this.parts = make("div", {
      className: "parts",
      role: "group",
      ariaLabel: "Output",
      tabIndex: 0,
    });
    this.box = make("div", { className: "your-run" }, this.whose, this.parts);
    bar.after(this.box);
  }

  label(isCurrent) {
    setText(this.whose, isCurrent ? "Your run" : "An earlier run. The code has changed since.");
    this.box.classList.toggle("outdated", !isCurrent);
  }

  // The kind is "text" or "error".
  write(kind, text) {
    const last = this.parts.lastChild;
    if (last?.className === kind) last.append(text);
    else
      markScrolling(
        this.parts.appendChild(make("pre", { className: kind, translate: false }, text)),
      );
    if (kind === "error") this.parts.scrollTop = this.parts.scrollHeight;
  }

  draw(png) {
    const alt = "The figure that your run drew";
    this.parts.append(
      make("img", { src: `data:image/png;base64,${png}`, alt, className: "dark-light" }),
    );
  }

  // Its first line is a sentence, and any others show the call that went wrong.
  judge(text) {
    const [, verdict, why, call] = text.match(/^([^.]*)\.([^\n]*)\n?([\s\S]*)$/);
    const words = why.split("`").map((part, k) => (k % 2 ? make("code", {}, part) : part));
    const said = make("div", { className: "said" }, make("strong", {}, `${verdict}.`), ...words);
    said.dataset.verdict = verdict;
    if (call) markScrolling(said.appendChild(make("pre", { translate: false }, call)));
    this.whose.after(said);
    return verdict;
  }

  note(...words) {
    this.box.append(make("p", {}, ...words));
  }
}
