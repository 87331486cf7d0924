// Shows the default Lab as the build drew it, in plain HTML and SVG (lrweb/app/still), until Bokeh has drawn it.
// Written into index.html, since no other file may hold it up. handover.js ends it.

/** Resolves once the still at `url` is in the page. It notes in `doings` what the visitor does to it. */
async function showStill(url, parsed) {
  const link = location.hash;
  const { body } = await fetch(url);
  const html = await new Response(body.pipeThrough(new DecompressionStream("gzip"))).text();
  await parsed;
  if (location.hash !== link) return;
  const still = Object.assign(document.createElement("div"), { id: "still", innerHTML: html, doings: [] });
  const own = still.removeChild(still.firstChild);
  const sheets = [own, document.querySelector("style[data-shared]")].map(({ textContent }) => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(textContent);
    return sheet;
  });

  const note = (event) => {
    const { type, target } = event;
    if (event.composedPath()[0] !== target) return;
    if (target.type === "range") target.style.setProperty("--share", (target.value - target.min) / (target.max - target.min));
    // Taking the still away now would take an open menu or a half-typed number with it.
    if (type === "input" || (type === "pointerdown" && target.localName === "select")) still.editing = true;
    if (type === "change" || type === "focusout") still.editing = false;
    if (type === "change") still.doings.push({ target, value: target.selectedIndex ?? target.value });
    if (type === "click" && target.closest("button")) still.doings.push({ target: target.closest("button") });
    // The live control will report it, in its turn.
    if (type === "click" || type === "input") event.stopPropagation();
  };
  const noteStroke = (event) => {
    const { type, currentTarget: target, pointerType, clientX, clientY } = event;
    if (!still.pressed) return;
    const { left, top } = target.getBoundingClientRect();
    still.doings.push({ target, type, pointerType, at: [clientX - left, clientY - top] });
    if (type === "pointerdown") target.setPointerCapture(event.pointerId);
  };
  const pointerEvents = ["pointerdown", "pointermove", "pointerup", "pointercancel"];
  const attach = (parent) => {
    for (const template of parent.querySelectorAll("template")) {
      const host = template.parentNode;
      const root = host.attachShadow({ mode: "open" });
      root.adoptedStyleSheets = sheets;
      root.append(host.removeChild(template).content);
      for (const type of ["pointerdown", "click", "input", "change", "focusout"]) root.addEventListener(type, note);
      if (host.matches(".still-plot")) for (const type of pointerEvents) host.addEventListener(type, noteStroke);
      attach(root);
    }
  };
  attach(still);
  // A menu that opens keeps the release to itself.
  const press = (event) => (still.pressed = event.button === 0 && event.composedPath()[0].localName !== "select");
  still.addEventListener("pointerdown", press, true);
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => (still.pressed = false));
  addEventListener("hashchange", () => still.remove());

  document.getElementById("lab").prepend(still);
  document.getElementById("lab").hidden = false;
  document.querySelector("nav [data-view=lab]").ariaCurrent = "page";
  // A task that starts in a frame's callback runs after that frame is painted.
  requestAnimationFrame(() => setTimeout(() => performance.mark("lrweb:still")));
}
