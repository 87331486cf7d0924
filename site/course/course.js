// What only Learn needs, fetched with its first page.
export { shutDown } from "./interpreter.js";
export { showProgress, tickOff } from "./progress.js";
export { showSnippets } from "./snippets.js";
