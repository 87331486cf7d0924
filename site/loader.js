// Downloads a release and starts its Python, inside the worker.
import { asJson, asScript, download } from "./download.js";
import { startPython, unpack } from "./python.js";

const EMPTY_ZIP = new Uint8Array([0x50, 0x4b, 5, 6, ...Array(18).fill(0)]);

/** `release` holds absolute addresses. `onProgress` gets the share of the bytes that has arrived.
 * `packs` names those that this visit needs at once, if they exist.
 */
export async function loadPython(release, { useSnapshot, packs: own = [], onProgress = () => {} }) {
  const get = counting(release.sizes, onProgress);
  const wasm = get(`${release.runtime}python.wasm.bin`).then(WebAssembly.compile);
  const plan = get(`${release.python}plan.bin`).then(asJson);
  const packs = [get(`${release.python}base.bin`)];
  if (release.draft) packs.push(get(`${release.page}draft.bin`));
  // The snapshot holds the modules of the start and of every view, but no language.
  const first = ["start", ...own]
    .filter((name) => !useSnapshot || name.startsWith("language-"))
    .map((name) => `${name}.bin`)
    .filter((name) => release.python + name in release.sizes);
  packs.push(...first.map((name) => get(release.python + name)));
  const snapshot = useSnapshot ? get(`${release.python}snapshot.bin`) : undefined;
  const scripts = ["pyodide.js.bin", "pyodide.asm.js.bin"].map(
    async (name) => import(asScript(await get(release.runtime + name))),
  );

  const starting = async () => {
    const [{ loadPyodide }, { default: createModule }] = await Promise.all(scripts);
    const parts = { loadPyodide, createModule, packs, snapshot, plan: await plan };
    return withRuntime(await wasm, (options) => startPython({ ...parts, options }));
  };
  // Naming the downloads here makes the first failure end the wait.
  const [{ python }] = await Promise.all([starting(), wasm, plan, snapshot, ...packs]);

  const { modules } = await plan;
  for (const name of first) delete modules[name];
  const spare = new SparePacks(release.python, Object.keys(modules));
  const boot = python.pyimport("lrweb_boot");
  boot.connect(
    JSON.stringify(modules),
    (name) => spare.take(name),
    (pack) => unpack(python.FS, pack),
  );
  return { python, boot, spare };
}

function counting(sizes, onProgress) {
  let [arrived, expected] = [0, 0];
  return (url) => {
    expected += sizes[url];
    return download(url, {
      priority: "low",
      onBytes: (bytes) => onProgress((arrived += bytes) / expected),
    });
  };
}

// Pyodide insists on fetching and compiling files itself, and only logs a failure to instantiate.
async function withRuntime(module, start) {
  const [realFetch, instantiate] = [fetch, WebAssembly.instantiateStreaming];
  globalThis.fetch = async () => new Response(EMPTY_ZIP);
  const refused = new Promise((_, reject) => {
    WebAssembly.instantiateStreaming = (_, imports) =>
      WebAssembly.instantiate(module, imports).then((instance) => ({ instance, module }), reject);
  });
  try {
    return await Promise.race([refused, start({ indexURL: `${origin}/`, stderr: console.warn })]);
  } finally {
    [globalThis.fetch, WebAssembly.instantiateStreaming] = [realFetch, instantiate];
  }
}

/** The packs that are installed on demand, still gzipped. */
class SparePacks {
  #held = new Map();

  constructor(folder, names) {
    Object.assign(this, { folder, names });
  }

  /** Fetches them all, so that neither a lost connection nor a new release can break this tab. */
  async fetchAll() {
    for (const name of this.names) {
      const response = await fetch(this.folder + name, { priority: "low" });
      if (response.ok) this.#held.set(name, await response.arrayBuffer());
    }
  }

  take(name) {
    if (this.#held.has(name)) return this.#held.get(name);
    const request = new XMLHttpRequest();
    request.open("GET", this.folder + name, false);
    request.responseType = "arraybuffer";
    request.send();
    if (request.status !== 200)
      throw new Error(`${name} could not be downloaded (${request.status})`);
    return request.response;
  }
}
