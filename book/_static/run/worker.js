// Load Pyodide, and run blocks with runner.py. A library is fetched when a block is found
// to need it, and the block then starts again.
const here = (name) => new URL(name, import.meta.url);
const tell = (type, text) => postMessage({ type, text });
const lost = (what) =>
  new Error(`${what} could not be fetched. Check your connection, and press Run again.`);
let settings, base, lock, pyodide, runner;
let written = [];

const download = fetch.bind(self);
async function get(url, options) {
  const response = await download(url, options).catch(() => null);
  if (!response?.ok) throw lost(url);
  return response;
}

// Pyodide only logs a download or a compilation that fails, and then waits for ever.
function watching(work) {
  const instantiate = WebAssembly.instantiateStreaming;
  return new Promise((resolve, reject) => {
    self.fetch = (...request) => get(...request).catch(reject);
    WebAssembly.instantiateStreaming = (...module) =>
      instantiate(...module).catch(({ message }) => {
        const advice = "The server must send .wasm files as application/wasm.";
        reject(new Error(`WebAssembly could not start. ${advice} The browser said: ${message}`));
      });
    work().then(resolve, reject);
  }).finally(() => {
    self.fetch = download;
    WebAssembly.instantiateStreaming = instantiate;
  });
}

async function start() {
  tell("loading", "Downloading Python. Your browser keeps it for next time.");
  settings = await (await get(here("settings.json"))).json();
  base = new URL(settings.pyodide, here("../../"));
  lock = await (await get(new URL("pyodide-lock.json", base))).json();
  const { loadPyodide, version } = await import(new URL("pyodide.mjs", base));
  if (version !== settings.version)
    throw new Error(`This book needs Pyodide ${settings.version}, but ${base} holds ${version}.`);
  const places = { indexURL: base.href, packageBaseUrl: base.href, lockFileContents: lock };
  pyodide = await watching(() => loadPyodide({ ...places, env: { MPLBACKEND: "agg" } }));
  for (const name of ["names.py", "runner.py"])
    pyodide.FS.writeFile(`/tmp/${name}`, await (await get(here(name))).text());
  runner = pyodide.runPython("import sys; sys.path.append('/tmp'); import runner; runner");
}

const usual = (name) => name.toLowerCase().replaceAll("_", "-");
const isLoaded = (name) => Object.keys(pyodide.loadedPackages).map(usual).includes(usual(name));

// The libraries not yet loaded that these modules need, each as Pyodide would be asked for it.
function lacking(modules) {
  const found = new Map();
  function add(name) {
    const wheel = Object.keys(settings.wheels).find((ours) => usual(ours) === usual(name));
    const depends = wheel ? settings.requires[wheel] : lock.packages[usual(name)]?.depends;
    if (!depends || isLoaded(name) || found.has(usual(name))) return;
    found.set(usual(name), wheel ? here(settings.wheels[wheel]).href : name);
    depends.forEach(add);
  }
  for (const module of modules) {
    const holder = Object.keys(lock.packages).find((name) =>
      lock.packages[name].imports.includes(module),
    );
    if (holder || Object.hasOwn(settings.wheels, module)) add(holder ?? module);
  }
  return found;
}

async function load(modules) {
  const libraries = lacking(modules);
  if (!libraries.size) return;
  tell(
    "loading",
    `Downloading ${[...libraries.keys()].join(", ")}. Your browser keeps what it downloads.`,
  );
  await pyodide.loadPackage([...libraries.values()], { messageCallback() {}, errorCallback() {} });
  const failed = [...libraries.keys()].filter((name) => !isLoaded(name));
  if (failed.length) throw lost(failed.join(", "));
}

async function run({ files, ...job }) {
  if (!runner) await start();
  const imported = [...job.block.code.matchAll(/^(?:import|from) (\w+)/gm)].map(
    (found) => found[1],
  );
  await load(["numpy", "entroplane", ...imported]);
  for (const name of written) if (pyodide.FS.analyzePath(name).exists) pyodide.FS.unlink(name);
  for (const [name, bytes] of files) pyodide.FS.writeFile(name, bytes);
  written = files.map(([name]) => name);

  for (;;) {
    const missing = runner.run(JSON.stringify(job), tell, (module) => lacking([module]).size > 0);
    if (!missing) return;
    await load([missing]);
  }
}

self.onmessage = ({ data }) =>
  run(data).then(
    () => tell("done"),
    (error) => tell("failed", error.message),
  );
