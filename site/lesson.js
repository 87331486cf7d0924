// Shows a lesson's text, which was rendered at build time and so needs no Python.

const article = document.getElementById("lesson");
const pages = new Map();
let wanted = null;

/** Call at start and whenever the address changes. */
export async function showLesson(fragment) {
  const settings = new URLSearchParams(fragment.replace(/^#/, ""));
  article.hidden = settings.get("view") !== "learn";
  const name = settings.get("lesson") ?? "";
  if (article.hidden || name === wanted) return;
  const isFirst = wanted === null;
  wanted = name;

  // Only a name that the index lists is fetched: links are untrusted.
  const index = await page("index");
  const listed = [...index.matchAll(/data-lesson="(.*?)"/g)].some((match) => match[1] === name);
  const html = listed ? await page(name) : index;
  if (name !== wanted) return;
  article.innerHTML = html;
  article.dataset.page = listed ? name : "index";
  if (!isFirst) {
    scrollTo(0, 0);
    article.querySelector("h1").focus({ preventScroll: true });
  }
}

async function page(name) {
  if (!pages.has(name)) {
    const response = await fetch(new URL(`lessons/${name}.html`, import.meta.url));
    if (!response.ok) throw new Error(`The text of the lesson could not be loaded (${response.status}).`);
    pages.set(name, await response.text());
  }
  return pages.get(name);
}
