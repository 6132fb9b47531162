// The page's one Python. It lives in a worker, which the first press starts and Stop ends.

export const python = (() => {
  const script = new URL("../../run/worker.js", document.currentScript.src);
  let worker = null,
    listener = null;

  function finish(message) {
    const told = listener;
    listener = null;
    if (message.type !== "done") {
      worker?.terminate();
      worker = null;
    }
    told?.(message);
  }

  // `listen` hears of progress and output, and last of "done", "stopped" or "failed".
  function run(job, listen) {
    if (listener) finish({ type: "stopped" });
    listener = listen;
    if (location.protocol === "file:") {
      const why =
        "A browser does not allow it on a page that was opened from a folder. Read the book online, or serve it with “make serve”.";
      return finish({ type: "failed", why });
    }
    try {
      worker ??= new Worker(script, { type: "module" });
    } catch (error) {
      return finish({ type: "failed", why: error.message });
    }
    worker.onerror = ({ message }) =>
      finish({ type: "failed", why: message ?? "This page could not start a worker." });
    worker.onmessage = ({ data }) =>
      ["done", "failed"].includes(data.type) ? finish(data) : listener?.(data);
    worker.postMessage(job);
  }

  return { run, stop: () => finish({ type: "stopped" }) };
})();
