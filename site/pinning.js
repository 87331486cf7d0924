// On a phone a lesson's plots are pinned over most of the screen. The reader can put them away,
// and they come back with the next Try link. See lesson.css.

const views = document.getElementById("views");
const toggle = Object.assign(document.createElement("button"), { id: "pinning", type: "button", className: "button" });
const isPinned = () => toggle.ariaExpanded === "true";

export function pinPlots(pinned) {
  toggle.ariaExpanded = String(pinned);
  toggle.textContent = pinned ? say("Hide plot") : say("Show plot");
  views.toggleAttribute("data-unpinned", !pinned);
}

pinPlots(true);
words.follow(() => pinPlots(isPinned()));
views.after(toggle);
toggle.onclick = () => {
  pinPlots(!isPinned());
  // At the head of the page the plots stand in their own place, pinned or not.
  const stillShown = views.getBoundingClientRect().bottom - document.getElementById("top-bar").offsetHeight;
  if (!isPinned()) scrollBy(0, stillShown);
};
document.getElementById("lesson").addEventListener("click", ({ target }) => {
  const link = target.closest("a.try");
  if (!link || isPinned()) return;
  pinPlots(true);
  link.scrollIntoView({ block: "nearest" }); // or the plots would cover its sentence
});
