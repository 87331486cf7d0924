// Asks the service worker to store the site, and says in the footer whether it could.

let outcome = null;

function write() {
  if (!outcome) return;
  const reason = outcome.full ? say("the browser has no room") : outcome.reason;
  document.getElementById("offline").textContent = reason
    ? say("It could not be stored for use offline ({reason}).", { reason })
    : say("It now works offline too.");
}
words.follow(write);

function report(latest) {
  outcome = latest;
  write();
}

export async function storeOffline() {
  const { serviceWorker } = navigator;
  if (!serviceWorker) return;
  serviceWorker.onmessage = ({ data }) => report(data.notStored);
  try {
    await serviceWorker.register("service-worker.js");
  } catch ({ message }) {
    if (!serviceWorker.controller) return report({ reason: message });
  }
  await serviceWorker.ready;
  report(outcome ?? {});
}
