/** The folders of this release and the sizes of its packs, as the build wrote them into the page. */
export function readRelease() {
  const { runtime, python, page, sizes, ...rest } = JSON.parse(
    document.getElementById("release").textContent,
  );
  const absolute = (path) => new URL(path, location.href).href;
  return {
    runtime: absolute(runtime),
    python: absolute(python),
    page: absolute(page),
    sizes: Object.fromEntries(Object.entries(sizes).map(([path, size]) => [absolute(path), size])),
    ...rest,
  };
}
