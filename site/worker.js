// Runs Python, and answers one turn at a time. See lrweb/app/transport/bridge.py.
import { DownloadError } from "./download.js";
import { loadPython } from "./loader.js";

let running;
let mostFileBytes;

// Python sees from the size that such a file has not arrived, and says why.
const read = (file) =>
  file.size > mostFileBytes ? new ArrayBuffer() : file.arrayBuffer().catch(() => new ArrayBuffer());

const handlers = {
  async start({ release, useSnapshot, packs, lock }) {
    // The page waits for this lock: getting it is the only sign that a worker has been killed.
    navigator.locks
      ?.request(lock, () => new Promise(() => postMessage({ type: "alive" })))
      .catch(console.warn);
    ({ mostFileBytes } = release);
    const onProgress = (fraction) => postMessage({ type: "progress", fraction });
    running = await loadPython(release, { useSnapshot, packs, onProgress });
    running.boot.bridge().destroy();
    postMessage({ type: "started" });
  },

  async turn({ request, files }) {
    const given = await Promise.all(files.map(read));
    const [reply, contents] = running.boot.turn(request, given);
    const buffers = contents.map((content) => content.buffer);
    postMessage({ type: "reply", reply, buffers }, buffers);
  },

  // Best done now, but a pack that is missed here is asked for again when it is needed.
  stock: () =>
    running.spare
      .fetchAll()
      .catch(() => {})
      .then(() => postMessage({ type: "stocked" })),
};

onmessage = ({ data }) =>
  handlers[data.type](data).catch((error) => {
    postMessage({
      type: "failed",
      reason: String(error.message ?? error),
      download: error instanceof DownloadError,
    });
  });
