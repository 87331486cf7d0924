// Keeps a whole release for use offline. The build puts `const RELEASE = {id, index, files}` above this.
//
// Only index.html says which release a tab runs, and every file that it names has an address of
// its own in each release, so none can mix. A new worker waits, as by default, until the old one's
// tabs have closed. So no tab loses its files, and none is ever reloaded.

const PREFIX = `lrweb ${registration.scope} `;
const CACHE = PREFIX + RELEASE.id;
const PATIENCE_MS = 3000;
const isVersioned = (url) => /-[0-9a-f]{12}\//.test(url.slice(registration.scope.length));

// Unzipping these would be over a third of each return visit. See download.js.
const KEPT_UNZIPPED = /\/(snapshot|base|python\.wasm)\.bin$/;

async function obtain(name, url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${name}: HTTP ${response.status}`);
  if (!KEPT_UNZIPPED.test(url)) return response;
  return new Response(response.body.pipeThrough(new DecompressionStream("gzip")), { headers: { Unzipped: "1" } });
}

async function keepRelease() {
  const cache = await caches.open(CACHE);
  for (const name of RELEASE.files) {
    const url = new URL(name, registration.scope).href;
    await cache.put(url, (isVersioned(url) && (await caches.match(url))) || (await obtain(name, url)));
  }
  // The page travels in this script, since hosts differ on the address at which they serve it.
  const headers = { "Content-Type": "text/html; charset=utf-8" };
  await cache.put("./", new Response(RELEASE.index, { headers }));
}

async function giveUp(error) {
  await caches.delete(CACHE);
  const notStored = { reason: error.message, full: error.name === "QuotaExceededError" };
  for (const tab of await clients.matchAll({ includeUncontrolled: true }))
    tab.postMessage({ notStored });
  throw error;
}

async function forgetOtherReleases() {
  const others = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(others.map((name) => caches.delete(name)));
  await clients.claim();
}

async function answer(request) {
  if (isVersioned(request.url))
    return (await caches.match(request, { ignoreVary: true })) ?? fetch(request);
  const name = request.url.split(/[?#]/)[0].replace(/index\.html$/, "");
  const stored = await caches.match(name, { cacheName: CACHE, ignoreVary: true });
  if (!stored) return fetch(request);
  // Asking the host each time finds a new release, however long it lets browsers keep the page.
  const fresh = fetch(request, { cache: "no-store" }).then(
    (response) => (response.status >= 500 || response.status === 429 ? stored : response),
    () => stored,
  );
  return Promise.race([fresh, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, stored))]);
}

addEventListener("install", (event) => event.waitUntil(keepRelease().catch(giveUp)));
addEventListener("activate", (event) => event.waitUntil(forgetOtherReleases()));
addEventListener("fetch", (event) => {
  if (event.request.url.startsWith(registration.scope)) event.respondWith(answer(event.request));
});
