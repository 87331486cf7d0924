// What the page has yet to tell Python.

export class Outbox {
  #waiting = [];
  #underWay = [];

  /**
   * An entry is `{message, key?, quiet?, file?}`. It replaces the waiting entry of the same key, unless
   * something that is never dropped, such as a click, came between them. Quiet ones start no work.
   */
  add(entry) {
    const barrier = this.#waiting.findLastIndex(({ key, quiet }) => !key && !quiet);
    this.#waiting = this.#waiting.filter(
      ({ key }, index) => index <= barrier || !key || key !== entry.key,
    );
    this.#waiting.push(entry);
  }

  discard(test) {
    this.#waiting = this.#waiting.filter((entry) => !test(entry));
  }

  /** Starts a turn, with `first` alone if it is given. */
  take(first) {
    this.#underWay = first ?? this.#waiting.splice(0);
    return this.#underWay;
  }

  /** Ends the turn, and returns its entries. */
  answered() {
    return this.#underWay.splice(0);
  }

  waits(key) {
    return this.#waiting.some((entry) => entry.key === key);
  }

  get empty() {
    return this.#waiting.length === 0;
  }

  /** Whether Python has yet to answer such an entry. */
  has(test) {
    return this.#waiting.some(test) || this.#underWay.some(test);
  }
}
