// The page's end of the conversation with Python, which goes in turns. See lrweb/app/transport/bridge.py.
import * as address from "./address.js";
import { veilLab } from "./handover.js";
import { holdFocus } from "./inputs.js";
import { tickOff } from "./lesson.js";
import { Outbox } from "./outbox.js";
import { addAlert, announce, copy, reveal, save, showAlert, showProgress, showState } from "./outputs.js";
import { asPng } from "./picture.js";
import { Views } from "./views.js";

// Chores wait this long after the visitor's last doing, since another is likely to follow.
const LULL_MS = 250;

const isLoud = ({ quiet }) => !quiet;
const isNavigation = ({ navigation }) => navigation;
// A hidden tab gets no frames.
const painted = () =>
  new Promise((resolve) => (requestAnimationFrame(resolve), setTimeout(resolve, 100)));

export class Conversation {
  views = new Views((entry) => this.send(entry));
  status = {};
  /** Whether the page has been ready since Python last started. */
  established = false;
  onEstablished = () => {};

  #outbox = new Outbox();
  #session = null;
  #pythonFree = false;
  #rest;
  #chore;
  #lastActed = -Infinity;
  #stocked = false;
  #showing = Promise.resolve();
  #unshown = 0;
  #awaited = 0;
  #lastFrame = null;
  #frameAsked = false;
  #place = null;

  /** Opens with `greeting`. What the visitor did while Python was starting follows in the next turn. */
  begin(session, greeting) {
    this.#session = session;
    // A chore may import a pack, and waiting for its download would hold up the visitor.
    session.stocked.then(() => {
      this.#stocked = true;
      this.#offerChore();
    });
    this.#dispatch(greeting.map((message) => ({ message, navigation: true })));
  }

  /** Draws a document that the build made, ahead of anything that Python sends. */
  preview(message, buffers) {
    const drawing = this.views.embed(message, buffers);
    this.#showing = drawing.catch(console.warn);
    return drawing.then(() => this.views.settled());
  }

  /** Python has gone. With `forget`, so has all that was meant for it. */
  interrupt({ forget }) {
    this.#session = null;
    this.#pythonFree = this.#stocked = this.established = false;
    this.status = {};
    this.#outbox.answered();
    if (!forget) return;
    this.#outbox.discard(() => true);
    this.views.retire();
  }

  send(entry) {
    this.#outbox.add(entry);
    if (isLoud(entry) && this.established) {
      this.#lastActed = performance.now();
      showAlert("");
      showState("busy");
    }
    // Whatever else this event causes goes in the same turn.
    queueMicrotask(() => this.#takeTurn());
  }

  open(fragment) {
    // Until Python answers, the first plots would stand under a link that is not theirs.
    if (!this.established) {
      this.views.show(null);
      veilLab(true);
    }
    this.#navigate(fragment, { type: "open", fragment });
  }

  /** Tells Python of a language. Until it has started, the first plots would stand in the old one. */
  reword(message) {
    if (!this.established) veilLab(true);
    this.send({ message });
  }

  /** The page is busy until `loading` ends, whatever Python answers meanwhile. */
  async waitFor(loading) {
    this.#awaited += 1;
    if (this.established) showState("busy");
    await loading.finally(() => {
      this.#awaited -= 1;
      this.#showing.then(() => this.#becomeReady());
    });
  }

  switchTo(view) {
    const fragment = address.fragmentOf(view);
    this.views.show(view);
    this.#navigate(fragment, { type: "switch", view, fragment });
  }

  receive({ messages, status }, buffers) {
    const tidying = this.#outbox.answered().some(isNavigation);
    this.status = status;
    this.#pythonFree = true;
    if (status.view && !this.#outbox.has(isNavigation)) {
      this.views.show(status.view);
      address.follow(status.fragment, {
        tidying,
        moving: status.animating || status.working || this.#outbox.has(isLoud),
      });
    }
    for (const { type, view } of messages) {
      if (type === "document") this.#outbox.discard((entry) => entry.view === view);
      if (type !== "language") continue;
      this.#outbox.discard((entry) => entry.view);
      this.views.retire();
    }
    if (status.working && this.established) showState("busy");
    if (status.progress) showProgress({ ...status.progress, cancellable: true });
    // Python works on the next turn while this one is drawn.
    this.#takeTurn();
    this.#unshown += 1;
    this.#showing = this.#showing.then(() => this.#show(messages, buffers)).catch(console.error);
    this.#showing.then(() => this.#afterShowing());
  }

  #navigate(fragment, message) {
    address.visit(fragment);
    this.send({ message, navigation: true });
  }

  #takeTurn() {
    if (!this.#pythonFree) return;
    clearTimeout(this.#rest);
    const { working, restSeconds } = this.status;
    if (!this.#outbox.empty || (working && !restSeconds)) this.#dispatch();
    else if (working)
      this.#rest = setTimeout(() => this.#pythonFree && this.#dispatch(), 1000 * restSeconds);
  }

  #dispatch(greeting) {
    const entries = this.#outbox.take(greeting);
    const files = [];
    for (const { message, file } of entries) if (file) message.content = files.push(file) - 1;
    this.#pythonFree = false;
    this.#session.turn(
      entries.map(({ message }) => message),
      files,
    );
  }

  async #show(messages, buffers) {
    const overtaken = (key) => this.#outbox.has((entry) => entry.key === key);
    const marks = [];
    const handlers = {
      document: (message) => this.views.embed(message, buffers),
      patch: (message) => this.views.patch(message, buffers, overtaken),
      language: () => this.views.removeRetired(),
      alert: ({ text }) => addAlert(text),
      announce: ({ text }) => announce(text),
      copy: (message) => void copy(message),
      download: ({ name, content, media }) =>
        save(name, new Blob([buffers[content.id]], { type: media })),
      picture: ({ name, svg, failure }) =>
        asPng(svg).then((png) => save(name, png), () => addAlert(failure)),
      reveal: ({ place }) => void (this.#place = place),
      mark: ({ name }) => void marks.push(`lrweb:${name}`),
      met: ({ lesson }) => tickOff(lesson),
      fault: ({ text }) => console.error(text),
    };
    const refocus = holdFocus();
    for (const message of messages) await handlers[message.type](message);
    const frame = painted().then(refocus);
    if (!marks.length) return;
    // What is marked has a frame to itself. A task that starts in a frame's callback runs after its paint.
    await frame.then(() => new Promise((resolve) => setTimeout(resolve)));
    for (const name of marks) performance.mark(name);
  }

  async #afterShowing() {
    this.#unshown -= 1;
    this.#animate();
    this.#offerChore();
    await this.#becomeReady();
  }

  async #becomeReady() {
    if (!this.#atRest() || document.documentElement.dataset.state === "ready") return;
    await this.views.settled();
    await painted();
    if (!this.#atRest()) return;
    // Only now has everything above the place got its height.
    if (this.#place) reveal(this.#place, document.getElementById(this.status.view));
    this.#place = null;
    showState("ready");
    this.#offerChore();
    if (this.established) return;
    this.established = true;
    this.onEstablished();
  }

  #offerChore() {
    clearTimeout(this.#chore);
    const idle = () => this.status.chores && document.documentElement.dataset.state === "ready";
    if (!this.#stocked || !idle()) return;
    const ask = () => idle() && this.send({ message: { type: "chore" }, key: "chore", quiet: true });
    this.#chore = setTimeout(ask, this.#lastActed + LULL_MS - performance.now());
  }

  #atRest() {
    const drawn = this.#unshown === 0 || this.status.animating;
    const expecting = this.#awaited || this.status.working || this.#outbox.has(isLoud);
    return this.#session && drawn && !expecting;
  }

  #animate() {
    if (!this.status.animating) this.#lastFrame = null;
    if (!this.status.animating || this.#frameAsked) return;
    this.#frameAsked = true;
    requestAnimationFrame((now) => {
      this.#frameAsked = false;
      // Coming back to a hidden tab must not skip ahead.
      const seconds = Math.min(now - (this.#lastFrame ?? now), 250) / 1000;
      if (this.#outbox.waits("frame")) return;
      this.#lastFrame = now;
      this.send({ message: { type: "frame", seconds }, key: "frame", quiet: true });
    });
  }
}
