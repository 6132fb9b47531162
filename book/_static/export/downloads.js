// Downloads that work from a folder too: see _ext/saving.py.
import { make } from "../page/make.js";

self.saveText = (name, text) => {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
};

addEventListener("click", (event) => {
  const link = event.target.closest("a[download]");
  if (link?.protocol !== "file:") return;
  event.preventDefault();
  document.head.append(make("script", { src: `${link.href}.js` }));
});
