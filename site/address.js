// Keeps the address in step with the settings, and the top bar and the lesson with the address.
import { keepPlace } from "./bookmark.js";
import { showLesson } from "./lesson.js";
import { showAlert } from "./outputs.js";

const VIEWS = ["lab", "learn", "classify"];
// A change of these is a place that Back returns to. Other changes replace the address.
const PLACES = ["view", "lesson", "data"];
// Chrome silently ignores more than 200 changes of address in 10 seconds.
const [WINDOW_MS, MOST_AT_ONCE, PAUSE_MS] = [10_000, 150, 600];

const remembered = new Map();
// The fragments that this tab has been at. Python's, like these, hold no language.
const seen = new Set();
let language = words.named(location.hash.slice(1));
let known;
let writes = [];
let timer;
let postponed = () => {};
let pressed = false;
addEventListener("pointerdown", () => (pressed = true), true);
for (const name of ["pointerup", "pointercancel"]) addEventListener(name, release, true);

function release() {
  pressed = false;
  postponed();
}

export const currentFragment = () => words.without(location.hash.slice(1));

/** The language that the visitor or a link chose, if any. It stands last in the address. */
export const chosenLanguage = () => language;

/** The choice that the address makes. Back does not take a choice away, but a new link does. */
export const addressedLanguage = () =>
  words.named(location.hash.slice(1)) ?? (seen.has(currentFragment()) ? language : undefined);

export function chooseLanguage(code) {
  language = code;
  history.replaceState(history.state, "", `#${withLanguage(currentFragment())}`);
}

const withLanguage = (fragment) => [fragment, language && `lang=${language}`].filter(Boolean).join("&");

export function viewOf(fragment) {
  const view = new URLSearchParams(fragment)
    .getAll("view")
    .findLast((name) => VIEWS.includes(name));
  return view ?? "lab";
}

export const fragmentOf = (view) => remembered.get(view) ?? (view === "lab" ? "" : `view=${view}`);

/** The link of each view that has been open, the present one last. */
export const everyFragment = () => [...remembered.values()];

/** The visitor goes to a link. */
export function visit(fragment) {
  remember(fragment);
  write(fragment, "pushState");
}

/** Follows Python's settings. `tidying` means that they are the present address, in standard form. */
export function follow(fragment, { tidying, moving }) {
  // Back has been pressed, and its event is still to come.
  if (currentFragment() !== known) return;
  remember(fragment);
  if (fragment === known) return;
  const [before, after] = [known, fragment].map((text) => new URLSearchParams(text));
  if (!tidying && PLACES.some((key) => before.get(key) !== after.get(key)))
    return write(fragment, "pushState");
  writes = writes.filter((time) => time > performance.now() - WINDOW_MS);
  const hurried = moving || pressed || writes.length >= MOST_AT_ONCE;
  const wait = hurried && !tidying ? writes.at(-1) + PAUSE_MS - performance.now() : 0;
  if (wait > 0) postpone(fragment, wait);
  else write(fragment, "replaceState");
}

function postpone(fragment, wait) {
  postponed = () => follow(fragment, { tidying: true });
  timer = setTimeout(postponed, wait);
}

function remember(fragment) {
  clearTimeout(timer);
  postponed = () => {};
  remembered.delete(viewOf(fragment));
  remembered.set(viewOf(fragment), fragment);
}

function write(fragment, method) {
  const isNewEntry = method === "pushState" && fragment !== currentFragment();
  seen.add(fragment);
  if (withLanguage(fragment) !== location.hash.slice(1)) {
    writes.push(performance.now());
    if (isNewEntry) keepPlace();
    try {
      history[isNewEntry ? "pushState" : "replaceState"](isNewEntry ? null : history.state, "", `#${withLanguage(fragment)}`);
    } catch {
      // Safari allows fewer, and says so.
      postpone(fragment, PAUSE_MS);
    }
  }
  const view = viewOf(fragment);
  // Another view must not open as far down as the lesson had been read.
  if (isNewEntry && viewOf(known ?? "") === "learn" && view !== "learn") scrollTo(0, 0);
  known = currentFragment();
  document.documentElement.dataset.view = view;
  document.getElementById("top-bar").hidden = new URLSearchParams(fragment)
    .getAll("hide")
    .includes("bar");
  for (const link of document.querySelectorAll("nav [data-view]")) {
    link.ariaCurrent = link.dataset.view === view ? "page" : null;
  }
  showText(fragment);
}

/** Shows the lesson that the fragment names, if any, in the present language. */
export function showText(fragment) {
  showLesson(fragment).catch(() =>
    showAlert(say("The lesson could not be downloaded. Check your connection, then reload.")),
  );
}
