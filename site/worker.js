// Runs Python, and answers one turn at a time. See lrweb/app/transport/bridge.py.
import { DownloadError } from "./download.js";
import { loadPython } from "./loader.js";

let running;
let mostFileBytes;
let readerIsDue = false;
let lastReply;

// Python sees from the size that such a file has not arrived, and says why.
const read = (file) =>
  file.size > mostFileBytes ? new ArrayBuffer() : file.arrayBuffer().catch(() => new ArrayBuffer());

// Importing the reader of large files takes half a second, best spent while the visitor picks one.
function warmReader() {
  if (!readerIsDue) return;
  const { view, working } = JSON.parse(lastReply).status;
  if (view !== "classify" || working) return;
  readerIsDue = false;
  try {
    running.python.pyimport("lrweb.data.grid.arrow").warm_up();
    performance.mark("lrweb:reader");
  } catch (error) {
    console.warn(error);
  }
}

const handlers = {
  async start({ release, useSnapshot, view, lock }) {
    // The page waits for this lock: getting it is the only sign that a worker has been killed.
    navigator.locks
      ?.request(lock, () => new Promise(() => postMessage({ type: "alive" })))
      .catch(console.warn);
    ({ mostFileBytes } = release);
    const onProgress = (fraction) => postMessage({ type: "progress", fraction });
    running = await loadPython(release, { useSnapshot, view, onProgress });
    running.boot.bridge().destroy();
    postMessage({ type: "started" });
  },

  async turn({ request, files }) {
    const given = await Promise.all(files.map(read));
    const [reply, contents] = running.boot.turn(request, given);
    const buffers = contents.map((content) => content.buffer);
    postMessage({ type: "reply", reply, buffers }, buffers);
    lastReply = reply;
    warmReader();
  },

  // Best done now, but a pack that is missed here is asked for again when it is needed.
  stock: () =>
    running.spare
      .fetchAll()
      .then(() => (readerIsDue = true))
      .then(warmReader)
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
