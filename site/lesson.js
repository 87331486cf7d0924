// Shows a lesson's text, which was rendered at build time and so needs no Python.
import { keepPlace, restorePlace } from "./bookmark.js";
import { pinPlots } from "./pinning.js";

const article = document.getElementById("lesson");
const siteTitle = document.title;
const pages = new Map();
let wanted = null;
let course;

/** Python says that the reader has met this lesson's challenge. */
export const tickOff = (name) => course?.tickOff(name);

/** Call at start and whenever the address changes. */
export async function showLesson(fragment) {
  const settings = new URLSearchParams(fragment.replace(/^#/, ""));
  const name = settings.get("lesson") ?? "";
  const [wasHidden, isFirst, isNew] = [article.hidden, wanted === null, name !== wanted];
  article.hidden = settings.get("view") !== "learn";
  history.scrollRestoration = article.hidden ? "auto" : "manual";
  if (article.hidden) {
    document.title = siteTitle;
    course?.shutDown();
    return;
  }
  if (isNew) await turnTo(name);
  if (article.hidden || article.ariaBusy || name !== wanted) return;

  const heading = article.querySelector("h1");
  document.title = `${heading.textContent} · lrweb`;
  const restored = restorePlace({ returning: wasHidden && !isNew });
  if (isNew && !isFirst) heading.focus({ preventScroll: true });
  if (isNew) pinPlots(true);
  if (isNew && !restored) scrollTo(0, 0);
  if (!history.state) keepPlace();
}

async function turnTo(name) {
  wanted = name;
  article.ariaBusy = "true";
  try {
    // Only a name that the index lists is fetched: links are untrusted.
    const loading = import("./course/course.js");
    const index = await page("index");
    const names = [...index.matchAll(/data-lesson="(.*?)"/g)].map((match) => match[1]);
    const listed = names.includes(name);
    const html = listed ? await page(name) : index;
    course = await loading;
    if (name !== wanted) return;
    article.innerHTML = html;
    article.dataset.page = listed ? name : "index";
    course.showSnippets(article);
    course.showProgress(names);
    article.ariaBusy = null;
  } catch (error) {
    wanted = null; // so that the next link tries again
    throw error;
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
