// The menu of languages, and the language that an address asks for.
import * as address from "./address.js";
import { keepPlace } from "./bookmark.js";
import { allUnder } from "./dom.js";
import { showAlert } from "./outputs.js";

const menu = document.querySelector("#language select");
let wanted = words.language;

/** For Python. */
export const languageMessage = () => ({
  type: "language",
  language: words.language,
  chosen: Boolean(address.chosenLanguage()),
});

/** Tells `conversation` of each change of language. Returns the way to choose, or to unchoose. */
export function watchLanguage(conversation) {
  // Each language names itself, and the browser knows how.
  const nameOf = (tag) => new Intl.DisplayNames([tag], { type: "language" }).of(tag);
  for (const code of words.languages) {
    const lang = words.tagOf(code);
    menu.add(Object.assign(new Option(nameOf(lang), code), { lang }));
  }
  words.follow(() => (menu.value = words.language));

  const change = async (chosen) => {
    const code = (wanted = chosen ?? words.ofBrowser());
    if (!words.knows(code)) await conversation.waitFor(words.load(code)).catch(() => {});
    if (!words.knows(code)) {
      menu.value = words.language;
      return showAlert(say("The language could not be downloaded. Check your connection, then try again."));
    }
    if (code !== wanted) return;
    keepPlace();
    address.chooseLanguage(chosen);
    if (code !== words.language) words.speak(code).then(() => address.showText(address.currentFragment()));
    conversation.reword(languageMessage());
    holdLayout();
  };
  menu.onchange = () => change(menu.value);
  return change;
}

/** The view is drawn anew. Its height keeps the visitor's place meanwhile, and its own folds reopen. */
function holdLayout() {
  const [main, views] = ["main", "#views"].map((name) => document.querySelector(name));
  const opened = allUnder(views, "details[id]").filter(({ open }) => open).map(({ id }) => id);
  main.style.minHeight = `${main.offsetHeight}px`;
  new MutationObserver((_, observer) => {
    if (document.documentElement.dataset.state !== "ready") return;
    observer.disconnect();
    for (const fold of allUnder(views, "details[id]")) fold.open ||= opened.includes(fold.id);
    main.style.minHeight = "";
  }).observe(document.documentElement, { attributeFilter: ["data-state"] });
}
