// The page's own words in the visitor's language. Written into index.html, ahead of all that speaks.
// English is the source. The build makes `words/CODE.js` from each catalogue: see lrweb/bundle/words.py.

const words = (() => {
  const root = document.documentElement;
  const { page, languages } = JSON.parse(document.getElementById("release").textContent);
  const SOURCE = languages[0];
  const catalogues = { [SOURCE]: {} };
  const followers = [];
  const parsed = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
  const tagOf = (code) => code.replaceAll("_", "-");

  const load = (code) =>
    new Promise((onload, onerror) => {
      const script = { src: `${page}words/${code}.js`, onload, onerror };
      document.head.append(Object.assign(document.createElement("script"), script));
    });

  // The text of index.html needs no mark. What is found here is what the build extracts.
  const findStaticText = () => {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    const nodes = [...document.querySelectorAll("[aria-label]")].map((x) => x.getAttributeNode("aria-label"));
    nodes.push(document.querySelector("[name=description]").getAttributeNode("content"));
    while (walker.nextNode()) nodes.push(walker.currentNode);
    const found = nodes.map((node) => [node, node.nodeValue]).filter(([, text]) => text.trim());
    return () => found.forEach(([node, text]) => (node.nodeValue = text.replace(/\S.*\S/s, (x) => say(x))));
  };
  let writeStaticText;

  const setLanguage = (code) => {
    words.language = code;
    // The script decides which forms of Chinese characters a browser draws.
    const { script } = new Intl.Locale(tagOf(code)).maximize();
    root.lang = code === SOURCE ? "en-GB" : /_/.test(code) || script === "Latn" ? tagOf(code) : `${code}-${script}`;
  };

  const write = async () => {
    await parsed;
    (writeStaticText ??= findStaticText())();
    document.title = say(words.title);
    const ending = words.language === SOURCE ? "" : `.${words.language}`;
    document.querySelector("[rel=manifest]").href = `manifest${ending}.webmanifest`;
    for (const follower of followers) follower();
  };

  return {
    languages,
    language: SOURCE,
    title: document.title,
    tagOf,
    learn: (code, catalogue) => (catalogues[code] = catalogue),
    translate: (text) => catalogues[words.language]?.[text] ?? text,

    /** The language that a fragment names, if any. */
    named: (fragment) => new URLSearchParams(fragment).getAll("lang").findLast((code) => languages.includes(code)),

    /** A fragment less its language. One that does not exist stays, for Python to refuse. */
    without: (fragment) =>
      fragment.split("&").filter((pair) => !languages.some((code) => pair === `lang=${code}`)).join("&"),

    /** The first of the browser's languages that there is, in any of its variants. */
    ofBrowser() {
      const closest = (tag) =>
        languages.find((code) => tagOf(code) === tag) ?? languages.find((code) => code.split("_")[0] === tag.split("-")[0]);
      return navigator.languages.map(closest).find(Boolean) ?? SOURCE;
    },

    /** Calls `follower` now, and after each change of language. */
    follow(follower) {
      followers.push(follower);
      follower();
    },

    /** Sets `language` at once. Nothing is shown until the promise is kept, in English if need be. */
    async begin() {
      setLanguage(words.named(location.hash.slice(1)) ?? words.ofBrowser());
      if (words.language === SOURCE) return write();
      document.title = "lrweb";
      root.style.visibility = "hidden";
      await load(words.language).catch(() => setLanguage(SOURCE));
      await write();
      root.style.visibility = "";
    },

    knows: (code) => code in catalogues,
    load,

    /** Changes to a language that has been loaded. */
    speak(code) {
      setLanguage(code);
      return write();
    },
  };
})();

/** A message in the visitor's language, with its `{places}` filled in. The text must be a literal. */
function say(text, values = {}) {
  return words.translate(text).replace(/\{(\w+)\}/g, (place, name) => values[name] ?? place);
}
