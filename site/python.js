// Starts Pyodide from packs, with or without a memory snapshot. The build runs this file under Node
// to make the snapshot, and the worker runs it to restore it, so that both lay memory out alike.

// Engines differ in how many functions Pyodide adds to the table before this point.
const TABLE_ALIGNMENT = 4096;

/** Writes the files of an uncompressed zip, without copying them. */
export function unpack(FS, pack) {
  const view = new DataView(pack.buffer, pack.byteOffset, pack.byteLength);
  const decoder = new TextDecoder();
  const folders = new Set();
  for (let at = 0; view.getUint32(at, true) === 0x04034b50;) {
    const nameEnd = at + 30 + view.getUint16(at + 26, true);
    const start = nameEnd + view.getUint16(at + 28, true);
    const path = `/${decoder.decode(pack.subarray(at + 30, nameEnd))}`;
    at = start + view.getUint32(at + 18, true);
    const folder = path.slice(0, path.lastIndexOf("/"));
    if (!folders.has(folder)) FS.mkdirTree(folder);
    folders.add(folder);
    FS.writeFile(path, pack.subarray(start, at), { canOwn: true });
  }
}

// A snapshot holds the data of extension modules but not their code. Loading them before Python
// runs, in one order, puts the code where the snapshot expects it. The result says where that is.
function loadExtensions(module, extensions) {
  module.wasmTable.grow(TABLE_ALIGNMENT - (module.wasmTable.length % TABLE_ALIGNMENT));
  for (const path of extensions)
    module.loadDynamicLibrary(path, { global: false, nodelete: true }, {});
  return `${module.wasmTable.length} ${module._malloc(1 << 16)}`;
}

/** `plan` comes from lrweb/bundle/python_part.py. The packs and the snapshot may be promises. */
export async function startPython({ loadPyodide, createModule, packs, plan, snapshot, options }) {
  let layout;
  const createPyodideModule = async (settings) => {
    const files = await Promise.all(packs);
    settings.preRun.push((module) => files.forEach((pack) => unpack(module.FS, pack)));
    settings.onRuntimeInitialized = function () {
      layout = loadExtensions(this, plan.extensions);
      if (snapshot) this.growMemory(settings.INITIAL_MEMORY);
    };
    const module = await createModule(settings);
    if (snapshot && layout !== plan.layout)
      throw new Error(`the snapshot is laid out as ${plan.layout}, not ${layout}`);
    return module;
  };
  const python = await loadPyodide({
    ...options,
    createPyodideModule,
    lockFileContents: { info: { abi_version: plan.abi }, packages: {} },
    // Left unset, these would vary from start to start, and with the browser's language and address.
    env: { PYTHONPATH: plan.standardLibrary, PYTHONHASHSEED: "0", LANG: "C.UTF-8", _: "python" },
    _sysExecutable: "python",
    _loadSnapshot: snapshot,
  });
  return { python, layout };
}
