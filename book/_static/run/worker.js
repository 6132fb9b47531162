// Load Pyodide, and run blocks with runner.py. A library is fetched when a block is found
// to need it, and the block then starts again.
const here = (name) => new URL(name, import.meta.url);
const RUNTIME = ["pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip"];
let settings, base, lock, pyodide, runner;

const download = fetch.bind(self);
async function get(url, options) {
  const response = await download(url, options).catch(() => null);
  if (!response?.ok)
    throw new Error(`${url} could not be fetched. Check your connection, and press Run again.`);
  return response;
}

// Do some work that fetches these files, and tell the page how far it has got.
async function withProgress(what, urls, work) {
  const sizes = await Promise.all(
    urls.map(async (url) =>
      Number((await get(url, { method: "HEAD" })).headers.get("content-length")),
    ),
  );
  const total = sizes.every(Boolean) && sizes.reduce((a, b) => a + b);
  const words = `Downloading ${what}${total ? `: ${Math.ceil(total / 1e6)} MB` : ""}. Your browser keeps it for next time.`;
  const received = urls.map(() => 0);
  let working = true;
  const report = () =>
    working &&
    postMessage({
      type: "loading",
      words,
      share: total && received.reduce((a, b) => a + b) / total,
    });
  async function count(k, reader) {
    for (let part; !(part = await reader.read()).done; report())
      received[k] = Math.min(sizes[k], received[k] + part.value.length);
  }
  // Pyodide may wait for ever on a download that has failed, so watch them all.
  await new Promise((resolve, reject) => {
    self.fetch = async (url, options) => {
      const response = await get(url, options).catch(reject),
        k = urls.indexOf(String(url));
      if (response && k >= 0) count(k, response.clone().body.getReader()).catch(reject);
      return response;
    };
    report();
    work().then(resolve, reject);
  }).finally(() => {
    working = false;
    self.fetch = download;
  });
}

// The libraries not yet loaded that these modules need, each with its address.
const loaded = new Set();
function lacking(modules) {
  const found = new Map();
  const add = (name) => {
    if (loaded.has(name) || found.has(name)) return;
    found.set(name, new URL(lock.packages[name].file_name, base).href);
    for (const other of lock.packages[name].depends) add(other.toLowerCase().replaceAll("_", "-"));
  };
  for (const module of modules) {
    if (Object.hasOwn(settings.wheels, module) && !loaded.has(module))
      found.set(module, here(settings.wheels[module]).href);
    const holder = Object.keys(lock.packages).find((name) =>
      lock.packages[name].imports.includes(module),
    );
    if (holder) add(holder);
  }
  return found;
}

async function start() {
  const { loadPyodide, version } = await import(new URL("pyodide.mjs", base));
  if (version !== settings.version)
    throw new Error(`This book needs Pyodide ${settings.version}, but ${base} holds ${version}.`);
  pyodide = await loadPyodide({
    indexURL: base.href,
    lockFileContents: lock,
    packageBaseUrl: base.href,
    env: { MPLBACKEND: "agg" },
  });
  pyodide.setStdin({ error: true });
  for (const name of ["names.py", "runner.py"])
    pyodide.FS.writeFile(`/tmp/${name}`, await (await get(here(name))).text());
  runner = pyodide.runPython("import sys; sys.path.append('/tmp'); import runner; runner");
}

async function load(modules) {
  const libraries = lacking(modules),
    first = !runner;
  if (!libraries.size && !first) return;
  const urls = [
    ...libraries.values(),
    ...(first ? RUNTIME.map((name) => new URL(name, base).href) : []),
  ];
  const what = first
    ? "Python"
    : [...new Set(modules)].filter((module) => lacking([module]).size).join(", ");
  await withProgress(what, urls, async () => {
    if (first) await start();
    const faults = [];
    const wanted = [...libraries].map(([name, url]) =>
      Object.hasOwn(settings.wheels, name) ? url : name,
    );
    await pyodide.loadPackage(wanted, {
      messageCallback() {},
      errorCallback: (fault) => faults.push(fault),
    });
    if (faults.length) throw new Error(faults.join(" "));
  });
  for (const name of libraries.keys()) loaded.add(name);
}

async function run({ block, earlier, files }) {
  settings ??= await (await get(here("settings.json"))).json();
  base ??= new URL(settings.pyodide, here("../../"));
  lock ??= await (await get(new URL("pyodide-lock.json", base))).json();
  // What the block itself imports comes in one download, so that its size is told at once.
  await load([
    "numpy",
    "entroplane",
    ...[...block.code.matchAll(/^(?:import|from) (\w+)/gm)].map((found) => found[1]),
  ]);
  for (const file of files)
    pyodide.FS.writeFile(file.name, new Uint8Array(await file.arrayBuffer()));

  const tell = (type, text) => postMessage({ type, text });
  for (let missing = null; missing !== undefined; ) {
    postMessage({ type: "running" });
    missing = runner.run(
      JSON.stringify({ block, earlier }),
      tell,
      (module) => lacking([module]).size > 0,
    );
    if (missing) await load([missing]);
  }
}

self.onmessage = ({ data }) =>
  run(data).then(
    () => postMessage({ type: "done" }),
    (error) => postMessage({ type: "failed", why: error.message }),
  );
