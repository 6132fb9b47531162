// Give each question of _ext/practice/questions.py its controls, and its verdicts.
import { make } from "../page/make.js";
import { save, UNSAVED, watch } from "../work/store.js";
import { judge, readNumber } from "./numbers.js";

for (const ask of document.querySelectorAll(".ask")) {
  const { name, right, values, choices: words } = JSON.parse(ask.dataset.facts);
  const [asked, replies] = [".asked", ".replies"].map((part) => ask.querySelector(part));
  const [said, title] = [
    [...replies.children],
    ask.parentElement.querySelector(".admonition-title").textContent,
  ];
  const units = asked.textContent.toLowerCase().match(/\p{L}{3,}/gu) ?? [];
  asked.id = `${name}-asked`;

  const form = make("form", { autocomplete: "off", role: "group" });
  form.setAttribute("aria-labelledby", asked.id);
  form.onkeydown = (event) => event.stopPropagation(); // The theme would turn the page.
  const box = make("input", {
    ariaLabel: "Your answer",
    maxLength: 60,
    spellcheck: false,
    autocapitalize: "off",
  });
  const choices = [...ask.querySelectorAll(":scope > ul > li")].map((item, k) => {
    // A choice is saved as its words, so that it survives a change of order. They are also
    // its name, which a typeset formula cannot supply.
    const input = make("input", { type: "radio", name, value: words[k], ariaLabel: words[k] });
    form.append(make("label", {}, input, make("span", {}, ...item.firstElementChild.childNodes)));
    return input;
  });
  ask.querySelector(":scope > ul")?.remove();
  const status = make("div", { className: "said", role: "status" });
  form.append(
    ...(values ? [box] : []),
    make("button", { className: "quiet-button main" }, "Check"),
  );
  ask.append(form, status);

  const typed = () => (values ? box.value : (choices.find(({ checked }) => checked)?.value ?? ""));

  // The place in the list of the item that was meant, or some words.
  function meant() {
    if (!values) {
      if (!typed()) throw new Error("Pick an answer first.");
      return choices.findIndex(({ checked }) => checked);
    }
    // The question's own unit may follow the number, as in "0.69 nats".
    const unit = (all, word) => (units.some((own) => [word, `${word}s`].includes(own)) ? "" : all);
    const words = typed().toLowerCase().replace("°", "degrees");
    return judge(readNumber(words.replace(/(?<=\d) *(\p{L}{3,}) *$/u, unit)), values.map(Number));
  }

  function say(verdict, ...more) {
    replies.append(...said);
    status.dataset.verdict = verdict ?? "";
    status.replaceChildren(...(verdict ? [make("strong", {}, `${verdict}. `)] : []), ...more);
  }

  function check() {
    try {
      const found = meant();
      const verdict = found === right ? "Correct" : "Not yet";
      say(verdict, said[found] ?? (found || "Check your working, and try again."));
      return verdict;
    } catch ({ message }) {
      say(null, message);
    }
  }

  function keep(verdict) {
    const saved = save(name, typed() ? { title, typed: typed(), verdict } : null);
    if (!saved) status.append(make("p", {}, UNSAVED));
  }

  form.oninput = () => {
    say(null);
    keep();
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    keep(check());
  };
  watch(name, (record) => {
    box.value = record.typed ?? "";
    for (const choice of choices) choice.checked = choice.value === record.typed;
    if (record.verdict && typed()) check();
    else say(null);
  });
}
