"""A pointer at coordinates and real keys, the same in Chromium and in Firefox."""

import json

from tests.site.browser import pages

# WebDriver's codes.
KEYS = {"Backspace": 3, "Tab": 4, "Enter": 7, "Shift": 8, "Control": 9, "Escape": 12}
KEYS = {name: chr(0xE000 + code) for name, code in (KEYS | {"End": 16}).items()}
# The middle of an element, or of some words in it, once it is in view.
PLACE = """((selector, words) => {
  const all = [...document.querySelectorAll(selector)];
  const found = all.find((each) => each.textContent.includes(words));
  let target = found;
  const texts = document.createTreeWalker(found, NodeFilter.SHOW_TEXT);
  while (words && target === found && texts.nextNode()) {
    const start = texts.currentNode.data.indexOf(words);
    if (start < 0) continue;
    target = new Range();
    target.setStart(texts.currentNode, start);
    target.setEnd(texts.currentNode, start + words.length);
  }
  const box = () => target.getBoundingClientRect();
  if (box().right > innerWidth - 30) found.scrollLeft += box().right - innerWidth + 60;
  scrollBy({ top: box().y + box().height / 2 - innerHeight / 2, behavior: "instant" });
  return [box().x + box().width / 2, box().y + box().height / 2];
})(...%s)"""


class Hands:
    def place(self, selector, words=""):
        return self.evaluate(PLACE % json.dumps([selector, words]))

    def click(self, selector, words="", count=1):
        point = self.place(selector, words)
        self.click_at(point, count)
        return point

    def read(self, selector, what="textContent"):
        return self.evaluate(f"document.querySelector({json.dumps(selector)})?.{what}")

    def result(self, cell):
        bar = json.dumps(f"{cell} .run-bar")
        return self.evaluate(pages.RESULT % f"document.querySelector({bar})")


class InChromium(Hands):
    def __init__(self, page):
        self.page, self.evaluate = page, page.evaluate
        self.type, self.chord = page.keyboard.type, page.keyboard.press

    def click_at(self, point, count=1):
        self.page.mouse.click(*point, click_count=count)

    def go(self, url):
        self.page.goto(url)
        self.evaluate(pages.SETTLE)


class InFirefox(Hands):
    def __init__(self, tab):
        self.tab, self.evaluate = tab, tab.evaluate

    def click_at(self, point, count=1):
        move = {"type": "pointerMove", "x": round(point[0]), "y": round(point[1])}
        press = [{"type": f"pointer{way}", "button": 0} for way in ("Down", "Up")]
        self.tab.perform("pointer", [move, *press * count])

    def type(self, text):
        self.tab.press(text.replace("\n", KEYS["Enter"]))

    def chord(self, names):
        keys = [KEYS.get(name, name) for name in names.split("+")]
        down = [{"type": "keyDown", "value": key} for key in keys]
        up = [{"type": "keyUp", "value": key} for key in reversed(keys)]
        self.tab.perform("key", down + up)

    def go(self, url):
        self.tab.tell("browsingContext.navigate", url=url, wait="complete")
        self.evaluate(pages.SETTLE)
