// Connects the visitor's doings to the conversation with Python.
import { addressedLanguage, chosenLanguage, currentFragment, viewOf } from "./address.js";
import { Conversation } from "./conversation.js";
import { byId } from "./dom.js";
import { watchActions, watchFiles, watchLinks, watchMenus, watchUndoKeys } from "./inputs.js";
import { watchLanguage } from "./language.js";
import { showAlert } from "./outputs.js";
import { readRelease } from "./release.js";
import { watchSections } from "./sections.js";
import { Supervisor } from "./supervisor.js";

const release = readRelease();
const conversation = new Conversation();
const supervisor = new Supervisor(release, conversation);

watchFiles((purpose, file) => {
  if (viewOf(currentFragment()) !== "classify") conversation.switchTo("classify");
  supervisor.hand(purpose, file);
});
watchActions((action, continuous) => {
  conversation.send({
    message: { type: "action", ...action },
    key: continuous && `${action.name} ${action.key}`,
  });
});
watchUndoKeys((step) => conversation.send({ message: { type: "history", step } }));
watchLinks(({ dataset: { view }, hash }) =>
  view ? conversation.switchTo(view) : conversation.open(words.without(hash.slice(1))),
);
watchMenus();
watchSections();
const changeLanguage = watchLanguage(conversation);
addEventListener("hashchange", async () => {
  const [fragment, language] = [currentFragment(), addressedLanguage()];
  if (language !== chosenLanguage()) await changeLanguage(language);
  conversation.open(fragment);
});
addEventListener("beforeunload", (event) => {
  if (conversation.status.unsaved) event.preventDefault();
});

byId("copy-link").onclick = () => conversation.send({ message: { type: "share" } });
byId("cancel").onclick = () => conversation.send({ message: { type: "cancel" } });
byId("dismiss").onclick = () => showAlert("");
byId("restart").onclick = () => supervisor.restart();
byId("copy-by-hand").querySelector("button").onclick = () => byId("copy-by-hand").close();

// A view can dock buttons in the top bar, beside Copy link, however wide its words come out.
const docking = new ResizeObserver(() => {
  const taken = byId("top-bar").offsetWidth - byId("copy-link").offsetLeft;
  for (const id of ["classify", "pinning"]) byId(id).style.setProperty("--bar-end", `${taken}px`);
});
for (const id of ["top-bar", "copy-link"]) docking.observe(byId(id));

supervisor.start();
