// The page's one Python. It lives in a worker, which the first press starts and Stop ends.
import { ROOT } from "../work/store.js";

let worker = null;
let listener = null;

function finish(message) {
  const told = listener;
  listener = null;
  if (message.type !== "done") {
    worker?.terminate();
    worker = null;
  }
  told?.(message);
}

const fail = (text) => finish({ type: "failed", text });
export const stop = () => finish({ type: "stopped" });

// `listen` hears of progress and output, and last of "done", "stopped" or "failed".
export function run(job, listen) {
  if (listener) stop();
  listener = listen;
  if (location.protocol === "file:") {
    return fail(
      "A browser does not allow it on a page that was opened from a folder. " +
        "Read the book online, or serve it with “make serve”.",
    );
  }
  try {
    worker ??= new Worker(new URL("_static/run/worker.js", ROOT), { type: "module" });
  } catch ({ message }) {
    return fail(message);
  }
  worker.onerror = ({ message }) => fail(message ?? "This page could not start a worker.");
  worker.onmessage = ({ data }) =>
    ["done", "failed"].includes(data.type) ? finish(data) : listener?.(data);
  worker.postMessage(job);
}
