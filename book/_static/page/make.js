// An element with these properties and children. A child that is a string stays text.

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function quietButton(words, onclick, look = "") {
  return make("button", { type: "button", className: `quiet-button ${look}`, onclick }, words);
}
