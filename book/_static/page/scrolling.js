// A box that scrolls sideways shows which way there is more, and can take the focus.

function mark(boxes) {
  const ways = boxes.map(({ scrollWidth, scrollLeft, offsetWidth, clientWidth }) => {
    if (scrollWidth <= offsetWidth + 1) return null;
    return scrollLeft + clientWidth < scrollWidth - 2 ? "right" : "left";
  });
  boxes.forEach((box, k) => {
    for (const [name, value] of [
      ["data-more", ways[k]],
      ["tabindex", 0],
    ]) {
      if (ways[k]) box.setAttribute(name, value);
      else box.removeAttribute(name);
    }
  });
}
const resized = new ResizeObserver((entries) => mark(entries.map(({ target }) => target)));

export function markScrolling(box) {
  resized.observe(box, { box: "border-box" });
  box.addEventListener("scroll", () => mark([box]));
  // The arrow keys should scroll it, but the theme would turn the page.
  box.addEventListener("keydown", (event) => {
    if (box.dataset.more && event.key.startsWith("Arrow")) event.stopPropagation();
  });
}
