import { EXCEPTION, Instance, SUCCESS } from "./instance.js";
import { Writer } from "./message.js";

export { LimitError, ScriptError } from "./errors.js";

/**
 * @typedef {object} Options
 * @property {number} [memoryLimit] Bounds the heap, with its buffers, code and stacks, in bytes.
 * @property {number} [stackSize] Bounds recursion, in bytes. The default is 256 MB, taken only as needed.
 * @property {number} [timeLimit] Bounds each operation or run, in milliseconds.
 * @property {number} [fuel] Bounds the work of all operations together. A call or a round of a loop takes one unit.
 * @property {number} [randomSeed] Makes `Math.random` repeatable.
 * @property {string} [timeZone] An IANA name, such as `UTC`. By default it is the host's.
 * @property {(name: string) => string | undefined} [loadModule] Gives the source of a module that a script imports.
 * @property {(specifier: string, referrer: string) => string} [resolveModule] Gives its name. By default that is the
 *   specifier.
 * @property {WebAssembly.Module} [wasm] By default it is the `cairn.wasm` beside this file, which is compiled once.
 */

/**
 * @typedef {object} SourceOptions
 * @property {string} [name] What traces and imports call the source.
 * @property {boolean} [module] Whether it is a module. Its result is then `undefined`.
 */

/** @typedef {{ state: "done", value: any } | { state: "paused" | "waiting" }} Progress */

const AMOUNTS = /** @type {const} */ (["memoryLimit", "stackSize", "timeLimit", "fuel", "randomSeed"]);
const OPTIONS = [...AMOUNTS, "timeZone", "loadModule", "resolveModule", "wasm"];

/** @type {Promise<WebAssembly.Module> | undefined} */
let defaultModule;

async function compileDefault() {
  const url = new URL("cairn.wasm", import.meta.url);
  if (url.protocol !== "file:") return WebAssembly.compileStreaming(fetch(url));
  const { readFile } = await import("node:fs/promises");
  return WebAssembly.compile(await readFile(url));
}

/** The module takes infinity for "none". */
function amount(/** @type {string} */ name, /** @type {unknown} */ value = Infinity) {
  if (typeof value === "number" && value >= 0) return value;
  throw new RangeError(`${name} must be a number that is not negative, but is ${String(value)}`);
}

const request = (/** @type {string} */ operation) => new Writer().text(operation);

const withSource = (/** @type {string} */ operation, /** @type {string} */ source, /** @type {SourceOptions} */ options) =>
  request(operation).text(options.name ?? "<eval>").count(options.module ? 1 : 0).text(source);

/** Adds what `work` returns to a message, or else what it throws. The host's stack trace stays with the host. */
function withOutcome(/** @type {() => Writer} */ begin, /** @type {() => unknown} */ work) {
  try {
    return begin().count(SUCCESS).value(work());
  } catch (error) {
    try {
      return begin().count(EXCEPTION).value(error);
    } catch (uncopied) {
      return begin().count(EXCEPTION).value(uncopied);
    }
  }
}

/**
 * A JavaScript engine in a WebAssembly instance of its own. Values are copied in and out, so scripts reach nothing of the
 * host's but the functions that it defines. There is nothing to dispose of.
 */
export class Engine {
  /** @type {Instance} */
  #instance = /** @type {any} */ (undefined);
  /** @type {Options} */
  #options;
  /** @type {Map<string, (...args: any[]) => unknown>} */
  #functions = new Map();
  /** The identifiers of the calls of async functions that are under way. A restore replaces the whole set. */
  #calls = /** @type {Set<number>} */ (new Set());
  /** @type {Writer[]} What those calls have come to, for the next `resume` to pass on. */
  #settled = [];
  /** Ends the wait in `finish`. */
  #wake = () => {};

  /**
   * @private
   * @param {Options} options
   */
  constructor(options) {
    this.#options = options;
  }

  /** @param {Options} [options] */
  static async create(options = {}) {
    const unknown = Object.keys(options).find((name) => !OPTIONS.includes(name));
    if (unknown) throw new TypeError(`There is no option ${unknown}. There are ${OPTIONS.join(", ")}`);
    const settings = request("create");
    for (const name of AMOUNTS) settings.number(amount(name, options[name]));
    const timeZone = options.timeZone && new Intl.DateTimeFormat("en", options).resolvedOptions().timeZone;
    const engine = new Engine({ ...options });
    const wasm = options.wasm ?? (await (defaultModule ??= compileDefault()));
    engine.#instance = await Instance.create(wasm, timeZone, (request) => engine.#answer(request));
    engine.#instance.send(settings);
    return engine;
  }

  /**
   * Runs a script and its promise jobs, and gives a copy of its last statement's value, or of what that has resolved to.
   *
   * @param {string} source
   * @param {SourceOptions} [options]
   * @returns {any}
   */
  eval(source, options = {}) {
    return this.#instance.send(withSource("eval", source, options)).value();
  }

  /**
   * Like {@link Engine.eval}, for a script whose value is not wanted, and so need not be one that can be copied.
   *
   * @param {string} source
   * @param {SourceOptions} [options]
   */
  run(source, options = {}) {
    this.#instance.send(withSource("run", source, options));
  }

  /**
   * Like {@link Engine.eval}, for a script that awaits async host functions.
   *
   * @param {string} source
   * @param {SourceOptions} [options]
   */
  async evalAsync(source, options = {}) {
    this.start(source, options);
    return this.finish();
  }

  /**
   * Calls a global function with copies of the arguments, and gives its result as {@link Engine.eval} does.
   *
   * @param {string} name
   * @param {...unknown} args
   * @returns {any}
   */
  call(name, ...args) {
    return this.#instance.send(request("call").text(name).value(args)).value();
  }

  /**
   * Sets a global to a copy of `value`.
   *
   * @param {string} name
   * @param {unknown} value
   */
  setGlobal(name, value) {
    this.#instance.send(request("setGlobal").text(name).value(value));
  }

  /**
   * Defines a global function. Its arguments, and what it returns or throws, are copied.
   *
   * @param {string} name
   * @param {(...args: any[]) => unknown} body
   */
  setFunction(name, body) {
    this.#define("setFunction", name, body);
  }

  /**
   * Defines a global function that gives scripts a promise.
   *
   * @param {string} name
   * @param {(...args: any[]) => unknown} body
   */
  setAsyncFunction(name, body) {
    this.#define("setAsyncFunction", name, body);
  }

  /** The fuel that is left, or `Infinity` if it is not limited. */
  get fuel() {
    return this.#instance.send(request("fuel")).number();
  }

  set fuel(fuel) {
    this.#instance.send(request("setFuel").number(amount("fuel", fuel)));
  }

  /** The bytes that count toward the memory limit, garbage included. */
  get memoryUsed() {
    return this.#instance.send(request("memoryUsed")).number();
  }

  /**
   * Readies a run that can pause, for {@link Engine.resume} or {@link Engine.finish}. An engine has one at a time.
   *
   * @param {string} source
   * @param {SourceOptions} [options]
   */
  start(source, options = {}) {
    this.#instance.send(withSource("start", source, options));
  }

  /**
   * Goes on with the run until it is done, has used this much fuel, or is waiting for an async host function.
   *
   * @param {number} [fuel]
   * @returns {Progress}
   */
  resume(fuel) {
    const slice = request("resume").number(amount("fuel", fuel));
    for (const outcome of this.#settled.splice(0)) this.#instance.send(outcome);
    const reply = this.#instance.send(slice);
    const state = /** @type {Progress["state"]} */ (reply.text());
    return state === "done" ? { state, value: reply.value() } : { state };
  }

  /**
   * Goes on with the run to its end, and gives its result.
   *
   * @returns {Promise<any>}
   */
  async finish() {
    for (;;) {
      const progress = this.resume();
      if (progress.state === "done") return progress.value;
      if (this.#calls.size === 0) {
        this.abandon();
        throw new Error("The script is waiting for a promise that nothing is left to settle");
      }
      await new Promise((resolve) => (this.#wake = () => resolve(undefined)));
    }
  }

  /** Ends the run where it is, as a limit would. */
  abandon() {
    this.#instance.send(request("abandon"));
    this.#wake();
  }

  /** All the engine's state, with any run, as bytes that a native cairn can restore too. */
  save() {
    for (const outcome of this.#settled.splice(0)) this.#instance.send(outcome);
    return this.#instance.send(request("save")).bytes();
  }

  /**
   * Replaces the engine's state by a snapshot's. Define the same functions first. Each async call that was under way is
   * made again.
   *
   * The bytes are trusted. Damage is detected, but bytes that were made up could take over this instance, and call its
   * host functions with any arguments.
   *
   * @param {Uint8Array} bytes
   */
  restore(bytes) {
    if (!ArrayBuffer.isView(bytes)) throw new TypeError("A snapshot is a Uint8Array");
    this.#instance.send(request("restore").bytes(bytes));
    [this.#calls, this.#settled] = [new Set(), []];
    this.#instance.send(request("retryCalls"));
  }

  /** @type {(operation: string, name: string, body: (...args: any[]) => unknown) => void} */
  #define(operation, name, body) {
    if (typeof body !== "function") throw new TypeError(`The body of ${name} is no function`);
    this.#instance.send(request(operation).text(name));
    this.#functions.set(name, body);
  }

  /** Serves a request of the module's. */
  #answer(/** @type {import("./message.js").Reader} */ request) {
    const [operation, name] = [request.text(), request.text()];
    const reply = (/** @type {() => unknown} */ work) => withOutcome(() => new Writer(), work);
    const body = /** @type {(...args: any[]) => unknown} */ (this.#functions.get(name));
    switch (operation) {
      case "resolve":
        return this.#resolve(name, request.text());
      case "load":
        return reply(() => this.#options.loadModule?.(name));
      case "call":
        return reply(() => body(...request.value()));
      default:
        return reply(() => this.#callAsync(body, request.number(), request.value()));
    }
  }

  /** The reply is plain text, since the engine can make no value while it resolves a name. */
  #resolve(/** @type {string} */ specifier, /** @type {string} */ referrer) {
    try {
      return new Writer().count(SUCCESS).text(this.#options.resolveModule?.(specifier, referrer) ?? specifier);
    } catch (error) {
      return new Writer().count(EXCEPTION).text(error instanceof Error ? error.message : String(error));
    }
  }

  /** @type {(body: (...args: any[]) => unknown, id: number, args: unknown[]) => void} */
  #callAsync(body, id, args) {
    const calls = this.#calls;
    const settle = (/** @type {() => unknown} */ outcome) => {
      if (calls !== this.#calls) return;
      calls.delete(id);
      this.#settled.push(withOutcome(() => request("settle").number(id), outcome));
      this.#wake();
    };
    calls.add(id);
    new Promise((resolve) => resolve(body(...args))).then(
      (value) => settle(() => value),
      (error) =>
        settle(() => {
          throw error;
        }),
    );
  }
}
