// Gives Bokeh's sliders a name, a field in which the value can be typed, and the plots' strokes.
import { override, viewOf } from "./override.js";
import { watchStrokes } from "./strokes.js";

/** Call once, after Bokeh has loaded and before anything is embedded. */
export function adaptSliders() {
  // Names the handle, and puts the title's second line, the value in words, into the field.
  override(viewOf("Slider"), "_update_title", function () {
    const [name, words = this.pretty(this.model.value)] = this.model.title.split("\n");
    const field = (this.field ??= valueField(this));
    const handle = this.slider_el.querySelector("[role=slider]");
    if (field.parentNode !== this.title_el || handle.ariaLabel !== name) {
      if (field.parentNode !== this.title_el) this.title_el.replaceChildren("", field);
      this.title_el.firstChild.data = handle.ariaLabel = name;
      field.ariaLabel = say("{name}, typed", { name });
    }
    if (words !== field.words) field.style.setProperty("--letters", widthInLetters(words));
    field.words = words;
    // What is being typed stays, even while Play moves the slider.
    if (field.entered || !field.matches(":focus")) field.value = words;
    // noUiSlider writes the position here after each move.
    queueMicrotask(() => (handle.ariaValueText = words));
  });
  // Puts the field after the slider in Tab's order, and lets a finger scroll past.
  const render = override(viewOf("Slider"), "render", function () {
    const first = !this.slider_el;
    render.call(this);
    this.group_el.append(this.title_el);
    if (first) takeStrokes(this);
  });
  // Disables the field with its slider.
  override(viewOf("Slider"), "controls", function* () {
    yield this.slider_el;
    yield (this.field ??= valueField(this));
  });
}

// A Chinese character takes the room of two letters.
const widthInLetters = (text) => text.replace(/[\u2e80-\uffef]/g, "..").length;

// Left to itself, a slider jumps to any finger that lands on it, also one that means to scroll.
function takeStrokes({ model, slider_el: track }) {
  for (const name of ["mousedown", "touchstart"])
    track.addEventListener(name, (event) => event.stopPropagation(), { capture: true, passive: true });
  watchStrokes(track, (down) => {
    if (model.disabled) return {};
    const before = model.value;
    const knob = down.target.closest(".noUi-handle")?.getBoundingClientRect();
    const offset = knob ? knob.left + knob.width / 2 - down.clientX : 0;
    const move = ({ clientX }) => {
      const { left, width } = track.getBoundingClientRect();
      const { start, end, step } = model;
      const steps = Math.round((((clientX + offset - left) / width) * (end - start)) / step);
      model.value = Math.min(Math.max(start + steps * step, start), end);
    };
    const end = (cancelled) => cancelled && (model.value = before);
    return { tap: knob ? null : move, drag: () => ({ move, end }), sideways: true };
  });
}

// Python reads the text: see TypedSlider in lrweb/app/kit/sliders.py.
function valueField({ model }) {
  const field = Object.assign(document.createElement("input"), {
    type: "text",
    className: "bk-slider-value",
    autocomplete: "off",
    enterKeyHint: "done",
    spellcheck: false,
    disabled: model.disabled,
  });
  const showValueInUse = () => (field.value = field.words);
  field.onfocus = () => {
    field.entered = false;
    field.select();
  };
  field.addEventListener("input", () => (field.entered = false));
  field.onchange = () => {
    model.tags = [field.value, performance.now()];
    field.entered = true;
    showValueInUse(); // which stands if the text is refused
  };
  field.onblur = showValueInUse;
  field.addEventListener("keydown", ({ key }) => key === "Escape" && showValueInUse());
  return field;
}
