// Back returns to a page as it was left: the same folds open, at the same place.
import { attempt } from "./storage.js";

(async () => {
  const folds = [...document.querySelectorAll("article details")];
  const key = `left ${location.pathname}${location.search}`;
  addEventListener("pagehide", () => {
    const left = { open: folds.map((fold) => fold.open), top: scrollY };
    attempt(() => sessionStorage.setItem(key, JSON.stringify(left)));
  });

  const left = attempt(() => JSON.parse(sessionStorage.getItem(key)));
  if (!left || performance.getEntriesByType("navigation")[0]?.type === "navigate") return;
  folds.forEach((fold, k) => (fold.open = Boolean(left.open[k])));

  // The page has its full height only once its formulas are drawn.
  let moved = false;
  for (const sign of ["wheel", "pointerdown", "keydown"])
    addEventListener(sign, () => (moved = true), { once: true });
  await new Promise((loaded) => addEventListener("load", loaded));
  await window.MathJax?.startup?.promise;
  await document.fonts.ready;
  await new Promise(requestAnimationFrame);
  if (!moved) scrollTo({ top: left.top, behavior: "instant" });
})();
