// The editor of a lesson's snippet. Its HTML and its words are in lrweb/lessons/widgets.py.
import { pinPlots } from "../pinning.js";
import { run, stop } from "./interpreter.js";

const INDENT = "    ";
const kept = new Map();

/** Call when a page has been put into `article`. A snippet seen before comes back as it was left. */
export function showSnippets(article) {
  stop();
  article.querySelectorAll(".snippet").forEach((element, index) => {
    const key = `${article.dataset.page} ${index}`;
    const before = kept.get(key);
    if (before?.language === words.language) element.replaceWith(before.element);
    else kept.set(key, new Snippet(element, before));
  });
}

class Snippet {
  #parts;
  #original;
  #stage = "original";

  language = words.language;

  /** `before` is the same snippet in another language. */
  constructor(element, before) {
    this.element = element;
    const find = (selector) => element.querySelector(selector);
    const parts = (this.#parts = { code: find("textarea"), numbers: find(".line-numbers") });
    for (const name of ["caption", "printed", "fault", "result"]) parts[name] = find(`.${name}`);
    for (const button of element.querySelectorAll("button")) parts[button.name] = button;
    this.#original = parts.printed.textContent;
    parts.run.onclick = () => this.#run();
    parts.stop.onclick = stop;
    parts.reset.onclick = () => this.#reset();
    parts.code.onkeydown = (event) => this.#press(event);
    parts.code.oninput = () => this.enter(this.#busy ? this.#stage : "edited");
    // On a phone, the plots and the keyboard would leave no room between them.
    parts.code.onfocus = () => pinPlots(false);
    this.enter("original");
    if (!before || before.#stage === "original") return;
    parts.code.value = before.#parts.code.value;
    for (const name of ["printed", "fault"]) parts[name].textContent = before.#parts[name].textContent;
    this.enter(before.#busy ? "edited" : before.#stage);
  }

  enter(stage) {
    const { code, numbers, caption, run, stop, reset } = this.#parts;
    const focused = document.activeElement;
    this.#stage = this.element.dataset.stage = stage;
    if (caption.textContent !== caption.dataset[stage]) caption.textContent = caption.dataset[stage];
    numbers.textContent = code.value.split("\n").map((_, index) => index + 1).join("\n");
    stop.hidden = !this.#busy;
    reset.hidden = stage === "original";
    if (focused.hidden) run.focus({ preventScroll: true });
  }

  print(text) {
    this.#parts.printed.append(text);
  }

  end(fault) {
    this.#parts.fault.textContent = fault;
    this.enter(fault ? "faulty" : this.#parts.printed.textContent ? "done" : "silent");
    // Unless the reader has scrolled away meanwhile.
    const { top } = this.#parts.run.getBoundingClientRect();
    if (top > 0 && top < innerHeight) this.#parts.result.scrollIntoView({ block: "nearest" });
  }

  get #busy() {
    return this.#stage === "starting" || this.#stage === "running";
  }

  #run() {
    const { code, printed, fault, caption } = this.#parts;
    printed.textContent = fault.textContent = "";
    pinPlots(false);
    run(code.value, this);
    caption.scrollIntoView({ block: "nearest" });
  }

  #reset() {
    const { code, printed, fault } = this.#parts;
    if (this.#busy) stop();
    code.value = code.defaultValue;
    [printed.textContent, fault.textContent] = [this.#original, ""];
    this.enter("original");
  }

  // Tab is left alone, so that it leads out of the editor. Enter does the indenting.
  #press(event) {
    if (event.key !== "Enter" || event.isComposing) return;
    if (event.ctrlKey || event.metaKey) {
      event.preventDefault();
      return this.#run();
    }
    const { value, selectionStart } = event.target;
    const line = value.slice(0, selectionStart).split("\n").pop();
    const indent = line.match(/^\s*/)[0] + (/^[^#]*:\s*$/.test(line) ? INDENT : "");
    // No other way of inserting text keeps the editor's own Undo.
    if (indent && document.execCommand("insertText", false, `\n${indent}`)) event.preventDefault();
  }
}
