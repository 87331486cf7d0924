// A second Python, for the reader's own code. It is never sent a table. See lrweb/lessons/snippet.py.
import { DownloadError } from "../download.js";
import { loadPython } from "../loader.js";

// Pasted code must not alter the stored site, nor start a worker that the page's policy does not bind.
const WITHHELD = ["caches", "indexedDB", "navigator", "BroadcastChannel", "Worker"];

let starting;

async function start(release) {
  const { python } = await loadPython(release, { useSnapshot: false });
  const run = python.pyimport("lrweb.lessons.snippet").run_snippet;
  for (let scope = self; scope; scope = Object.getPrototypeOf(scope))
    for (const name of WITHHELD) delete scope[name];
  return run;
}

onmessage = async ({ data: { release, code } }) => {
  try {
    const run = await (starting ??= start(release));
    postMessage({ type: "running" });
    const fault = run(code, (text) => postMessage({ type: "printed", text }));
    postMessage({ type: "ended", fault });
  } catch (error) {
    console.warn(error);
    postMessage({ type: "failed", download: error instanceof DownloadError });
  }
};
