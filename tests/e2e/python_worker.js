// Runs the tests' Python in the site's runtime. It is served by the tests and is no part of the site.
let python;

async function answer({ release, path, source }) {
  if (release) {
    const { loadPython } = await import(`${release.page}loader.js`);
    ({ python } = await loadPython(release, { useSnapshot: true }));
    return null;
  }
  if (path) {
    const response = await fetch("tests.data", { cache: "no-store" });
    python.FS.writeFile(path, new Uint8Array(await response.arrayBuffer()), { canOwn: true });
    return path;
  }
  python.globals.set("_source", source);
  return python.runPython(`
import json as _json, pyodide.code as _code
_json.dumps(_code.eval_code(_source, globals()), default=lambda value: value.tolist())`);
}

onmessage = ({ data }) =>
  answer(data).then(
    (result) => postMessage({ answer: result }),
    (error) => postMessage({ error: String(error) }),
  );
