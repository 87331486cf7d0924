// Tells a tap from a drag and both from scrolling, for plots and sliders alike.

// How far a pointer may stray and still be tapping, in pixels.
const SLOP = { mouse: 3, other: 8 };

let tell = () => {};

/** `send` takes the outbox entries that say when a drag begins, ends or is cancelled. */
export function reportStrokes(send) {
  tell = (phase) => send({ message: { type: "stroke", phase } });
}

/**
 * `press(event)` says what lies under a new pointer, as `{tap, drag, sideways}`, all optional.
 * `tap(event)` takes a tap. `drag()` begins a drag, and returns `{move(event), end(cancelled)}`.
 * A finger scrolls if there is no `drag`, or if it sets off up or down from what moves `sideways`.
 */
export function watchStrokes(element, press) {
  let holdsFinger = false;
  element.addEventListener("pointerdown", (down) => {
    holdsFinger = false;
    if (!down.isPrimary || down.button !== 0) return;
    const target = press(down);
    holdsFinger = Boolean(target.drag && !target.sideways);
    // A stroke that handover.js repeats has no pointer.
    if (down.isTrusted) element.setPointerCapture(down.pointerId);
    follow(down, target);
  });
  // `touch-action` cannot differ from pixel to pixel, so a point claims its finger here.
  const claim = (event) => holdsFinger && event.cancelable && event.preventDefault();
  element.addEventListener("touchstart", claim, { passive: false });
}

function follow(down, target) {
  const mouse = down.pointerType === "mouse";
  const listening = new AbortController();
  let dragging = null;

  const finish = (cancelled) => {
    listening.abort();
    if (!dragging) return;
    dragging.end?.(cancelled);
    tell(cancelled ? "cancelled" : "ended");
  };
  const move = (event) => {
    if (!dragging) {
      const [across, along] = [event.clientX - down.clientX, event.clientY - down.clientY].map(Math.abs);
      if (Math.hypot(across, along) <= SLOP[mouse ? "mouse" : "other"]) return;
      if (!target.drag || (target.sideways && !mouse && along > across)) return finish(true);
      tell("begun");
      dragging = target.drag();
    }
    dragging.move(event);
  };
  const lift = (event) => {
    if (!dragging) target.tap?.(event);
    finish(false);
  };
  const escape = (event) => {
    if (event.key !== "Escape") return;
    event.stopPropagation();
    finish(true);
  };

  const on = (name, handle) => addEventListener(name, handle, { capture: true, signal: listening.signal });
  const ifOurs = (handle) => (event) => event.pointerId === down.pointerId && handle(event);
  on("pointermove", ifOurs(move));
  on("pointerup", ifOurs(lift));
  on("pointercancel", ifOurs(() => finish(true)));
  on("pointerdown", () => finish(true)); // a second finger
  on("keydown", escape);
}
