// An element with these properties and children. A child that is a string stays text.

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function quietButton(words, onclick, look = "") {
  return make("button", { type: "button", className: `quiet-button ${look}`, onclick }, words);
}

// This keeps the node. When any is removed, Chromium starts a new step of Undo in a text box.
export function setText(element, words) {
  const [first, second] = element.childNodes;
  if (!(first instanceof Text) || second) element.replaceChildren(words);
  else if (first.data !== words) first.data = words;
}
