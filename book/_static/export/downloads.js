// Downloads that work from a folder too: see _ext/export/downloads.py.
import { make } from "../page/make.js";

export function saveText(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
}

export async function readText(address) {
  const fault = new Error("The file could not be read. Check your connection, and try again.");
  if (location.protocol !== "file:") {
    const response = await fetch(address).catch(() => null);
    return response?.ok ? response.text() : Promise.reject(fault);
  }
  return new Promise((resolve, reject) => {
    const script = make("script", { src: `${address}.js` });
    script.onload = () => resolve(script.dataset.text);
    script.onerror = () => reject(fault);
    document.head.append(script);
  });
}

addEventListener("click", (event) => {
  const link = event.target.closest("a[download]");
  if (link?.protocol !== "file:") return;
  event.preventDefault();
  readText(link.href).then(
    (text) => saveText(link.href.split("/").at(-1), text),
    () => location.assign(link.href), // A published site has no copies.
  );
});
