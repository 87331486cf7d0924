// Runs before the page's own scripts. `readPage()` gives all that it has put before a reader.
(() => {
  const CODE = "code, pre, textarea, math, kbd, script, style, noscript, template";
  const NAMES = ["aria-label", "aria-valuetext", "title", "placeholder", "alt"];
  const painted = new Set();
  for (const { prototype } of [CanvasRenderingContext2D, OffscreenCanvasRenderingContext2D]) {
    const { fillText } = prototype;
    prototype.fillText = function (text, ...place) {
      painted.add(String(text));
      return fillText.call(this, text, ...place);
    };
  }

  function* everyElement(root = document) {
    for (const element of root.querySelectorAll("*")) {
      yield element;
      if (element.shadowRoot) yield* everyElement(element.shadowRoot);
    }
  }

  function* textsOf(element) {
    // A field of code may show an example of it.
    for (const name of NAMES) if (name !== "placeholder" || element.spellcheck) yield element.getAttribute(name);
    if (element.closest(CODE)) return;
    for (const node of element.childNodes) if (node.nodeType === Node.TEXT_NODE) yield node.data;
    if (!element.className && !element.id) return;
    for (const part of ["::before", "::after"]) yield* getComputedStyle(element, part).content.match(/".*?"/g) ?? [];
  }

  window.everyElement = everyElement;
  window.readPage = () => {
    const texts = new Set([...painted, ...[...everyElement()].flatMap((each) => [...textsOf(each)])]);
    painted.clear();
    return [...texts].filter((text) => text?.trim());
  };

  // What each frame of the start could show.
  window.framesShown = new Set();
  const watch = () => {
    const shown = document.body && [...everyElement()].filter((each) => each.checkVisibility({ visibilityProperty: true }));
    for (const text of [document.title, ...(shown ?? []).flatMap((each) => [...textsOf(each)])]) framesShown.add(text);
    if (document.documentElement?.dataset.state !== "ready") setTimeout(requestAnimationFrame, shown?.length > 99 ? 400 : 0, watch);
  };
  window.watchFrames = () => requestAnimationFrame(watch);
})();
