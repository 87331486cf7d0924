// Written into index.html, so that it can say why the page does not start even when no other file arrives.
{
  // Some hosts serve a folder's page without the closing slash, on which relative addresses depend.
  // Going to the address with the slash could be sent straight back.
  if (!/(\/|\/index|\.html?)$/.test(location.pathname) && origin !== "null")
    history.replaceState(null, "", `${location.pathname}/${location.search}${location.hash}`);

  const byId = (id) => document.getElementById(id);
  const fail = (text) => {
    document.documentElement.dataset.state = "failed";
    byId("progress").hidden = byId("dismiss").hidden = true;
    byId("alert").hidden = byId("restart").hidden = false;
    byId("alert").firstElementChild.textContent = text;
    byId("restart").onclick = () => location.reload();
  };

  const obstacle = () => {
    if (location.protocol === "file:")
      return say("lrweb cannot start from a file:// address. Put it on a web server, or run “lrweb serve”.");
    if (origin === "null")
      return say("lrweb cannot start in this frame. Its sandbox attribute must have allow-scripts and allow-same-origin.");
    if (!window.DecompressionStream || !CSS.supports("selector(:has(&))"))
      return say("This browser is too old for lrweb, which needs Chrome or Edge 120, Firefox 121 or Safari 16.5.");
    return null;
  };

  const start = async () => {
    const parsed = words.begin();
    const { page, python, sizes, previewed } = JSON.parse(byId("release").textContent);
    const still = `${python}still-${words.language}.bin`;
    if (!obstacle() && still in sizes && previewed.includes(words.without(location.hash.slice(1))))
      await showStill(still, parsed).catch(console.warn);
    await parsed;
    if (obstacle()) return fail(obstacle());
    for (const waiting of document.head.querySelectorAll("template")) waiting.replaceWith(waiting.content);
    import(new URL(`${page}main.js`, location.href)).catch(({ message: reason }) =>
      fail(say("lrweb's scripts did not arrive or did not run ({reason}). Check your connection, then try again.", { reason })),
    );
  };
  start();
}
