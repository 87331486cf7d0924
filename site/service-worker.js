// Keeps a whole release for use offline. The build puts `const RELEASE = {id, files}` above this.
//
// Only index.html says which release a tab runs, and every file that it names has an address of
// its own in each release, so none can mix. A new worker waits, as by default, until the old one's
// tabs have closed. So no tab loses its files, and none is ever reloaded.

const PREFIX = `lrweb ${registration.scope} `;
const CACHE = PREFIX + RELEASE.id;
const isVersioned = (url) => /-[0-9a-f]{12}\//.test(url.slice(registration.scope.length));

async function keepRelease() {
  const index = await fetch("./", { cache: "no-cache" });
  const text = await index.clone().text();
  const folders = RELEASE.files
    .filter((name) => name.includes("/"))
    .map((name) => name.split("/")[0]);
  if (!folders.every((folder) => text.includes(folder)))
    throw new Error("The site changed while it was being stored.");
  const cache = await caches.open(CACHE);
  for (const name of RELEASE.files) {
    const url = new URL(name, registration.scope).href;
    const earlier = isVersioned(url) && (await caches.match(url));
    await (earlier ? cache.put(url, earlier) : cache.add(url));
  }
  await cache.put("./", index);
}

async function forgetOtherReleases() {
  const others = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(others.map((name) => caches.delete(name)));
  await clients.claim();
}

async function answer(request) {
  if (isVersioned(request.url))
    return (await caches.match(request, { ignoreVary: true })) ?? fetch(request);
  try {
    return await fetch(request);
  } catch (error) {
    const name = request.url.split(/[?#]/)[0].replace(/index\.html$/, "");
    return (
      (await caches.match(name, { cacheName: CACHE, ignoreVary: true })) ?? Promise.reject(error)
    );
  }
}

addEventListener("install", (event) => event.waitUntil(keepRelease()));
addEventListener("activate", (event) => event.waitUntil(forgetOtherReleases()));
addEventListener("fetch", (event) => {
  if (event.request.url.startsWith(registration.scope)) event.respondWith(answer(event.request));
});
