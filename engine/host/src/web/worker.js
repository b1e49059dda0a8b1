// https://html.spec.whatwg.org/multipage/workers.html, and QuickJS's `os.Worker`.
// A worker has two channels to its parent. One carries messages. The other carries its errors, and closes when it ends.
"use strict";

const { Event, EventTarget, defineHandler, dispatch, hasListener, makeTarget } = load("events");
const { End } = load("messaging");
const { pack, unpack } = load("clone");
const ends = idl.slot("Worker");
const threads = idl.slot("Worker");

class ErrorEvent extends Event {
  #fields;

  constructor(type, options = undefined) {
    super(...arguments);
    const { colno = 0, error, filename = "", lineno = 0, message = "" } = idl.dictionary(options);
    this.#fields = { colno: colno >>> 0, error, filename: `${filename}`, lineno: lineno >>> 0, message: `${message}` };
  }

  get message() { return this.#fields.message; }
  get filename() { return this.#fields.filename; }
  get lineno() { return this.#fields.lineno; }
  get colno() { return this.#fields.colno; }
  get error() { return this.#fields.error; }
}
idl.shape(ErrorEvent);

const errorEvent = (fields) => new ErrorEvent("error", { ...fields, cancelable: true });

// A worker that has passed a limit cannot tell of that itself.
function failureOf(thread) {
  const message = host.failureOf(thread);
  return message === null ? null : { message, error: new RangeError(message) };
}

// Starts the worker that `target` stands for. An error that it has no listener for is uncaught here.
function start(target, { address, text = null, isModule, name = "", isAwaited }) {
  const [messages, errors, thread] = host.startWorker(address, text, isModule, name);
  const end = new End(messages, target);
  const errorListener = host.listen(errors, () => {
    const parcel = host.receive(errors);
    if (parcel === null) host.close(errors);
    const fields = parcel === null ? failureOf(thread) : unpack(parcel).data;
    if (fields === null) return;
    if (!hasListener(target, "error")) throw fields.error;
    dispatch(target, errorEvent(fields));
  });
  function noteListeners() {
    end.listen(isAwaited || hasListener(target, "message"));
    host.setAwaited(errorListener, isAwaited || hasListener(target, "error"));
  }
  makeTarget(target, noteListeners);
  noteListeners();
  ends.set(target, end);
  return threads.set(target, { thread, errors });
}

function terminate(worker) {
  const { thread, errors } = threads.get(worker);
  ends.get(worker).close();
  host.close(errors);
  host.stopWorker(thread);
}

function finish(Class) {
  for (const type of ["message", "messageerror", "error"]) defineHandler(Class.prototype, type);
  idl.shape(Class);
}

class Worker extends EventTarget {
  constructor(address, options = undefined) {
    idl.required(arguments, 1);
    address = `${address}`;
    const { name = "", type } = idl.dictionary(options);
    const isModule = idl.enumeration(type, "type", ["classic", "module"]) === "module";
    const blob = address.startsWith("blob:") ? load("blob").addresses.get(address) : undefined;
    const text = blob && load("blob").textOf(blob);
    return start(Object.create(new.target.prototype), { address, text, isModule, name: `${name}`, isAwaited: true });
  }

  postMessage(message) { ends.get(this).post(arguments); }
  terminate() { terminate(this); }
}
finish(Worker);

// In a worker, the object through which QuickJS's programs reach their parent.
let parent;

// As in QuickJS, its file is a module, and only a listener keeps the parent waiting for it.
const OsWorker = class Worker extends EventTarget {
  constructor(address) {
    idl.required(arguments, 1);
    return start(Object.create(new.target.prototype), { address: `${address}`, isModule: true, isAwaited: false });
  }

  static get parent() { return parent; }
  postMessage(message) { ends.get(this).post(arguments); }
  terminate() { terminate(this); }
};
finish(OsWorker);

// Makes this engine's global object a worker's. Gives the function that takes its uncaught errors.
function enter(messages, errors, name) {
  const end = new End(messages, globalThis);
  const follow = (target) => () => {
    const listening = [target, globalThis, parent].find((it) => hasListener(it, "message"));
    end.target = listening ?? target;
    end.listen(listening !== undefined);
  };
  parent = Object.create(OsWorker.prototype);
  for (const target of [globalThis, parent]) makeTarget(target, follow(target));
  ends.set(parent, end);
  const { addEventListener, removeEventListener, dispatchEvent } = EventTarget.prototype;
  Object.assign(globalThis, {
    addEventListener, removeEventListener, dispatchEvent, name,
    postMessage(message) { end.post(arguments); },
    close() { host.closeWorker(); },
    importScripts(...addresses) { for (const address of addresses) host.importScript(`${address}`); },
  });
  for (const type of ["message", "messageerror", "error"]) defineHandler(globalThis, type);

  return (fields, mayBeHandled) => {
    if (mayBeHandled && !dispatch(globalThis, errorEvent(fields))) return;
    try {
      host.send(errors, pack(fields, []));
    } catch {
      // What was thrown cannot be copied.
      host.send(errors, pack({ ...fields, error: new Error(fields.message) }, []));
    }
  };
}

return { ErrorEvent, OsWorker, Worker, enter };
