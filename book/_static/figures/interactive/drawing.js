// Elements and numbers, as the live figures write them.

export function add(parent, tag, attributes = {}, text = "") {
  const isSvg = tag === "svg" || parent instanceof SVGElement;
  const element = isSvg
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

export const clamp = (value, [low, high]) => Math.min(high, Math.max(low, value));
export const signed = (value) => String(value).replace("-", "−");
export const fixed = (value, digits) => signed(value.toFixed(digits).replace(/^-(?=[0.]+$)/, ""));
export const raised = (power) => [...String(power)].map((c) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[c] ?? "⁻").join("");
