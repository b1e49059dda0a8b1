// https://dom.spec.whatwg.org/#aborting-ongoing-activities
"use strict";

const { Event, EventTarget, defineHandler, dispatch, hasListener, makeTarget } = load("events");
const signals = idl.slot("AbortSignal");

const orDefault = (reason) => (reason === undefined ? idl.domError("AbortError", "This operation was aborted") : reason);

// Takes a signal that has been collected out of the signals that it followed.
const forgotten = new FinalizationRegistry(({ sources, link }) => sources.forEach((it) => it.followers.delete(link)));

class Signal {
  isAborted = false;
  reason;
  watchers = new Set();
  // For one that `AbortSignal.any` has made: the signals that it follows, none of which follows any other.
  sources;
  // The links to the signals that follow this one. A link is strong only while someone would notice the abort, so that a
  // signal which lasts does not keep every signal that was ever derived from it.
  followers = new Set();
  link;
  // For one that `AbortSignal.timeout` has made. It keeps the program running only while someone would notice the abort.
  timer;

  constructor() {
    const object = makeTarget(Object.create(AbortSignal.prototype), () => this.noteAudience());
    this.object = signals.set(object, this);
  }

  // Gives a function that undoes it.
  watch(watcher) {
    this.watchers.add(watcher);
    this.noteAudience();
    return () => {
      this.watchers.delete(watcher);
      this.noteAudience();
    };
  }

  noteAudience() {
    const isNoticed = !this.isAborted && (this.watchers.size > 0 || hasListener(this.object, "abort"));
    if (this.timer !== undefined) host.setAwaited(this.timer, isNoticed || this.isFollowed());
    if (this.link === undefined) return;
    this.link.strong = isNoticed ? this : undefined;
    for (const source of this.sources) if (source.timer !== undefined) source.noteAudience();
  }

  isFollowed() {
    return this.followers.values().some((link) => link.strong !== undefined);
  }

  follow(others) {
    this.sources = new Set(others.flatMap((other) => [...(other.sources ?? [other])]));
    this.link = { weak: new WeakRef(this), strong: undefined };
    for (const source of this.sources) source.followers.add(this.link);
    forgotten.register(this, { sources: this.sources, link: this.link });
  }

  abort(reason) {
    if (this.isAborted) return;
    const followers = [...this.followers].map((link) => link.weak.deref());
    const all = [this, ...followers.filter((follower) => follower?.isAborted === false)];
    this.followers.clear();
    for (const signal of all) Object.assign(signal, { isAborted: true, reason }).noteAudience();
    for (const signal of all) {
      for (const watcher of signal.watchers) watcher();
      signal.watchers.clear();
      dispatch(signal.object, new Event("abort"));
    }
  }
}

function aborted(reason) {
  return Object.assign(new Signal(), { isAborted: true, reason }).object;
}

class AbortSignal extends EventTarget {
  constructor() { idl.illegalConstructor(); }

  static abort(reason = undefined) { return aborted(orDefault(reason)); }

  static timeout(milliseconds) {
    const signal = new Signal();
    const abort = () => signal.abort(idl.domError("TimeoutError", "The operation was aborted due to timeout"));
    signal.timer = host.startTimer(abort, idl.count(milliseconds, "timeout"));
    signal.noteAudience();
    return signal.object;
  }

  static any(list) {
    const others = idl.sequence(list, signals.get);
    const first = others.find((other) => other.isAborted);
    if (first) return aborted(first.reason);
    const signal = new Signal();
    signal.follow(others);
    return signal.object;
  }

  get aborted() { return signals.get(this).isAborted; }
  get reason() { return signals.get(this).reason; }

  throwIfAborted() {
    const { isAborted, reason } = signals.get(this);
    if (isAborted) throw reason;
  }
}
defineHandler(AbortSignal.prototype, "abort");
idl.shape(AbortSignal);
idl.showing(AbortSignal, ["aborted"]);

class AbortController {
  #signal = new Signal();

  get signal() { return this.#signal.object; }
  abort(reason = undefined) { this.#signal.abort(orDefault(reason)); }
}
idl.shape(AbortController);
idl.showing(AbortController, ["signal"]);

return { AbortController, AbortSignal, Signal, orDefault, signals };
