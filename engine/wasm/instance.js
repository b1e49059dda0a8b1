// One instance of the module, and the passing of messages to and from it. src/lib.rs is the other end.
import { LimitError, ScriptError } from "./errors.js";
import { Reader, Writer } from "./message.js";
import { systemImports } from "./system.js";

/** What a reply starts with. */
export const [SUCCESS, EXCEPTION, LIMIT, FAILURE] = Array(4).keys();

/** @typedef {{ memory: WebAssembly.Memory, inbox: (length: number) => number, serve: () => void }} Exports */

export class Instance {
  /** @type {Exports} */
  #exports = /** @type {any} */ (undefined);
  #reply = new Uint8Array();
  #isBusy = false;
  /** @type {Error | undefined} */
  #crash;

  /**
   * @param {WebAssembly.Module} module
   * @param {string | undefined} timeZone
   * @param {(request: Reader) => Writer} answer Serves the module's own requests, and must not throw.
   */
  static async create(module, timeZone, answer) {
    const self = new Instance();
    /** @type {(address: number, length: number) => Uint8Array<ArrayBuffer>} */
    const bytesAt = (address, length) => new Uint8Array(self.#exports.memory.buffer, address >>> 0, length);
    /** @type {Record<string, (address: number, length: number) => void>} */
    const host = {
      reply: (address, length) => void (self.#reply = bytesAt(address, length).slice()),
      request: (address, length) => self.#post(answer(new Reader(bytesAt(address, length)))),
      panic: (address, length) => void (self.#crash = new Error(new TextDecoder().decode(bytesAt(address, length)))),
    };
    const cairn = systemImports(() => self.#exports.memory, timeZone);
    self.#exports = /** @type {Exports} */ ((await WebAssembly.instantiate(module, { cairn, host })).exports);
    return self;
  }

  /** If there is no room for the message, the module sees none, and takes that for a lack of memory. */
  #post(/** @type {Writer} */ { written }) {
    const address = this.#exports.inbox(written.length) >>> 0;
    if (address !== 0) new Uint8Array(this.#exports.memory.buffer).set(written, address);
  }

  /** Sends a request, and gives the reply or throws its error. */
  send(/** @type {Writer} */ request) {
    if (this.#isBusy) throw new Error("A host function cannot use the engine that is calling it");
    if (!this.#crash) this.#serve(request);
    if (this.#crash) throw new Error("The engine has crashed, and cannot be used again", { cause: this.#crash });
    const reply = new Reader(this.#reply);
    this.#reply = new Uint8Array();
    switch (reply.count()) {
      case SUCCESS:
        return reply;
      case EXCEPTION:
        throw new ScriptError(reply.text(), reply.text(), reply.text());
      case LIMIT:
        throw new LimitError(/** @type {LimitError["limit"]} */ (reply.text()), reply.text());
      default:
        throw new Error(reply.text());
    }
  }

  #serve(/** @type {Writer} */ request) {
    this.#isBusy = true;
    try {
      this.#post(request);
      this.#exports.serve();
    } catch (error) {
      // Rust's frames were dropped without being unwound, so nothing in the instance can be trusted.
      this.#crash ??= /** @type {Error} */ (error);
    } finally {
      this.#isBusy = false;
    }
  }
}
