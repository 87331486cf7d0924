// Gives Bokeh's and Panel's views the page's look, and what a keyboard or a screen reader needs.

const viewOf = (model) => Bokeh.Models[model].prototype.default_view.prototype;

/** Call once, after Bokeh and Panel have loaded and before anything is embedded. */
export function applyLook() {
  shareStyles();
  nameSliders();
  keepPlaceInPanes();
}

// One parsed copy of the page's `data-shared` sheets serves every shadow root.
function shareStyles() {
  const shared = new CSSStyleSheet();
  const links = [...document.querySelectorAll("link[data-shared]")];
  shared.replaceSync(links.flatMap((link) => [...link.sheet.cssRules].map((rule) => rule.cssText)).join("\n"));
  const attachShadow = Element.prototype.attachShadow;
  Element.prototype.attachShadow = function (options) {
    const root = attachShadow.call(this, options);
    root.adoptedStyleSheets = [shared];
    return root;
  };
}

// A title's second line is the value in words, for sliders whose position is not their value.
function nameSliders() {
  viewOf("Slider")._update_title = function () {
    const [name, words = this.pretty(this.model.value)] = this.model.title.split("\n");
    const value = Object.assign(document.createElement("span"), { className: "bk-slider-value" });
    value.textContent = this.model.show_value ? words : "";
    this.title_el.replaceChildren(name, value);
    const handle = this.slider_el.querySelector("[role=slider]");
    handle.ariaLabel = name;
    // noUiSlider writes the position here after each move.
    queueMicrotask(() => (handle.ariaValueText = words));
  };
}

// Panel's own method also runs scripts, and takes every `#` link for a CSS selector.
function keepPlaceInPanes() {
  viewOf("panel.models.markup.HTML").set_html = function (html) {
    if (html === null || !this.container) return;
    const all = (selector) => [...this.container.querySelectorAll(selector)];
    const title = (details) => details.firstElementChild.firstChild?.textContent;
    const opened = new Set(all("details[open]").map(title));
    const offsets = new Map(all(".scrolling").map((box) => [box.ariaLabel, [box.scrollLeft, box.scrollTop]]));
    this.container.innerHTML = html;
    for (const details of all("details")) details.open ||= opened.has(title(details));
    for (const box of all(".scrolling")) box.scrollTo(...(offsets.get(box.ariaLabel) ?? [0, 0]));
  };
}
