// Starts Python, and starts it again if it dies.
import * as address from "./address.js";
import { asJson, download, DownloadError } from "./download.js";
import { handOver, veilLab } from "./handover.js";
import { languageMessage } from "./language.js";
import { storeOffline } from "./offline.js";
import { showAlert, showProgress, showState } from "./outputs.js";
import { Session } from "./session.js";

const DARK = matchMedia("(prefers-color-scheme: dark)");
const REDUCED_MOTION = matchMedia("(prefers-reduced-motion: reduce)");

const surroundings = () => ({
  type: "surroundings",
  values: {
    dark: DARK.matches,
    reduced_motion: REDUCED_MOTION.matches,
    address: location.href.split("#")[0],
  },
});
const markOnce = (name) => performance.getEntriesByName(name).length || performance.mark(name);

export class Supervisor {
  #release;
  #conversation;
  #session;
  #greeting;
  #snapshotFailed = false;
  #answered = false;
  // Handles only: the bytes stay on the visitor's disk.
  #files = [];
  #openFile;

  constructor(release, conversation) {
    this.#release = release;
    this.#conversation = conversation;
    for (const query of [DARK, REDUCED_MOTION]) {
      query.onchange = () => conversation.send({ message: surroundings(), quiet: true });
    }
    conversation.onEstablished = () => {
      handOver();
      veilLab(false);
      markOnce("lrweb:ready");
      document.getElementById("views").inert = false;
      this.#session.stock();
    };
  }

  start() {
    const fragment = address.currentFragment();
    const [hello, language] = [surroundings(), languageMessage()];
    this.#launch();
    address.visit(fragment);
    const open = { type: "open", fragment };
    // Any link to the Lab is reached sooner by changing the default one, drawn while Python starts.
    const isDefault = this.#release.previewed.includes(fragment);
    const adopting = address.viewOf(fragment) === "lab" ? this.#preview(hello.values.dark, isDefault) : null;
    this.#greeting = Promise.resolve(adopting).then((adopt) =>
      adopt ? [hello, language, adopt, ...(isDefault ? [] : [open])] : [hello, language, open],
    );
  }

  /** Starts again on the settings that each view had, and on the visitor's table. */
  restart(apology = "") {
    this.#conversation.interrupt({ forget: true });
    showAlert(apology);
    document.getElementById("views").inert = true;
    const links = address.everyFragment();
    this.#greeting = [surroundings(), languageMessage(), ...links.map((fragment) => ({ type: "open", fragment }))];
    if (this.#openFile) this.hand("restored", this.#openFile);
    this.#launch();
  }

  hand(purpose, file) {
    const message = {
      type: "file",
      purpose,
      name: file.name,
      size: file.size,
      ticket: this.#files.push(file) - 1,
    };
    this.#conversation.send({ message, file });
  }

  #launch() {
    this.#startSession().catch(({ message }) => this.#recover({ reason: message }, false));
  }

  async #startSession() {
    this.#answered = false;
    showState("loading");
    const plotting = this.#conversation.views.load(`${this.#release.runtime}plotting.js.bin`);
    const lacksPlotting = plotting.then(
      () => null,
      (error) => ({ reason: error.message, download: error instanceof DownloadError }),
    );
    const useSnapshot = !this.#snapshotFailed && (await hasSnapshot(this.#release));
    const session = new Session(this.#release, useSnapshot, {
      progress: (fraction) =>
        showProgress(
          fraction < 1 && !useSnapshot ? { label: say("Downloading Python"), fraction } : { label: say("Starting Python") },
        ),
      started: async () => {
        const greeting = await this.#greeting;
        if (!session.ended) this.#conversation.begin(session, greeting);
      },
      reply: (reply, buffers) => {
        this.#answered = true;
        this.#conversation.receive(reply, buffers);
      },
      stocked: storeOffline,
      failed: (failure) => this.#recover(failure, useSnapshot),
    });
    this.#session = session;
    lacksPlotting.then((failure) => failure && session.fail(failure));
  }

  /** Draws the default Lab as the build left it. Resolves to the message that lets Python take it over. */
  async #preview(dark, isDefault) {
    const url = `${this.#release.python}preview-${words.language}-${dark ? "dark" : "light"}.bin`;
    if (!(url in this.#release.sizes)) return null;
    veilLab(!isDefault);
    this.#conversation.views.show("lab");
    try {
      const { message, contents } = asJson(await download(url));
      const buffers = contents.map((text) => Uint8Array.from(atob(text), (c) => c.charCodeAt(0)).buffer);
      // If Bokeh does not arrive, the session says so.
      this.#conversation.preview(message, buffers).then(handOver, () => {});
      return { type: "adopt", signature: message.signature };
    } catch (error) {
      console.warn("The Lab must wait for Python:", error);
      return null;
    }
  }

  #recover({ reason, download }, usedSnapshot) {
    if (this.#conversation.established) {
      this.#openFile = this.#files[this.#conversation.status.ticket];
      this.restart(
        this.#openFile
          ? say("Python stopped, perhaps for lack of memory ({reason}). It has been started again with your settings and file.", { reason })
          : say("Python stopped, perhaps for lack of memory ({reason}). It has been started again with your settings.", { reason }),
      );
      return;
    }
    this.#conversation.interrupt({ forget: false });
    if (usedSnapshot && !this.#answered) {
      console.warn("Starting without the snapshot:", reason);
      this.#snapshotFailed = true;
      this.#launch();
      return;
    }
    showState("failed");
    showAlert(explain(reason, download, this.#answered && this.#openFile), { canRestart: true });
    if (this.#answered) this.#openFile = null;
  }
}

// The snapshot is too large to wait for. It is used once the service worker has stored it.
async function hasSnapshot({ python, draft }) {
  const controlled = navigator.serviceWorker?.controller;
  return (
    draft ||
    Boolean(controlled && (await caches.match(`${python}snapshot.bin`, { ignoreVary: true })))
  );
}

function explain(reason, download, file) {
  if (download)
    return say("lrweb could not be downloaded ({reason}). Check your connection, then try again.", { reason });
  if (file)
    return say("Python stopped while working on \"{name}\" ({reason}). It may be too large for this device. Try again to go on without it.", { name: file.name, reason });
  return say("Python could not start ({reason}). lrweb needs a recent browser and about 500 MB of free memory.", { reason });
}
