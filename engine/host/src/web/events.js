// https://dom.spec.whatwg.org/#events
// There is no tree, so an event only ever visits its own target.
"use strict";

const { dictionary, domError, isObject, required, shape } = idl;
const events = idl.slot("Event");
// For each target, its listeners and its `on…` handlers by type, and who is told when those change.
const targets = idl.slot("EventTarget");

const AT_TARGET = 2;
const isTrusted = Object.getOwnPropertyDescriptor({ get isTrusted() { return events.get(this).isTrusted; } }, "isTrusted");

function cancel(event) {
  if (event.cancelable && !event.isPassive) event.isCanceled = true;
}

// Returns false while it is being dispatched.
function reset(event, type, bubbles, cancelable) {
  if (event.currentTarget !== null) return false;
  Object.assign(event, { type, bubbles, cancelable, target: null, isTrusted: false });
  event.isStopped = event.isStoppedAtOnce = event.isCanceled = false;
  return true;
}

class Event {
  constructor(type, options = undefined) {
    required(arguments, 1);
    type = `${type}`;
    const { bubbles, cancelable, composed } = dictionary(options);
    events.set(this, {
      type, bubbles: !!bubbles, cancelable: !!cancelable, composed: !!composed, timeStamp: host.now(),
      target: null, currentTarget: null,
      isTrusted: false, isStopped: false, isStoppedAtOnce: false, isCanceled: false, isPassive: false,
    });
    Object.defineProperty(this, "isTrusted", { get: isTrusted.get, enumerable: true });
  }

  get type() { return events.get(this).type; }
  get target() { return events.get(this).target; }
  get srcElement() { return events.get(this).target; }
  get currentTarget() { return events.get(this).currentTarget; }
  get eventPhase() { return events.get(this).currentTarget === null ? 0 : AT_TARGET; }
  get bubbles() { return events.get(this).bubbles; }
  get cancelable() { return events.get(this).cancelable; }
  get composed() { return events.get(this).composed; }
  get timeStamp() { return events.get(this).timeStamp; }
  get defaultPrevented() { return events.get(this).isCanceled; }
  get returnValue() { return !events.get(this).isCanceled; }
  set returnValue(value) { if (!value) cancel(events.get(this)); }
  get cancelBubble() { return events.get(this).isStopped; }
  set cancelBubble(value) { events.get(this).isStopped ||= !!value; }

  composedPath() {
    const { currentTarget } = events.get(this);
    return currentTarget === null ? [] : [currentTarget];
  }

  preventDefault() { cancel(events.get(this)); }
  stopPropagation() { events.get(this).isStopped = true; }
  stopImmediatePropagation() { Object.assign(events.get(this), { isStopped: true, isStoppedAtOnce: true }); }

  initEvent(type, bubbles = false, cancelable = false) {
    required(arguments, 1);
    reset(events.get(this), `${type}`, !!bubbles, !!cancelable);
  }
}
shape(Event, { NONE: 0, CAPTURING_PHASE: 1, AT_TARGET, BUBBLING_PHASE: 3 });
idl.showing(Event, ["type", "defaultPrevented", "cancelable", "timeStamp"]);

class CustomEvent extends Event {
  #detail;

  constructor(type, options = undefined) {
    super(...arguments);
    this.#detail = options?.detail ?? null;
  }

  get detail() { return this.#detail; }

  initCustomEvent(type, bubbles = false, cancelable = false, detail = null) {
    required(arguments, 1);
    if (reset(events.get(this), `${type}`, !!bubbles, !!cancelable)) this.#detail = detail;
  }
}
shape(CustomEvent);

// Makes any object a target. `onChange` is called with the type whenever its listeners have changed.
function makeTarget(object, onChange = undefined) {
  return targets.set(object, { listeners: new Map(), handlers: undefined, onChange });
}

function listenersOf(object, type) {
  return targets.get(object).listeners.get(type) ?? [];
}

function add(object, type, listener) {
  const { listeners, onChange } = targets.get(object);
  if (listeners.has(type)) listeners.get(type).push(listener);
  else listeners.set(type, [listener]);
  onChange?.(type);
}

// The list is replaced, not changed, since a dispatch may be going through it.
function remove(object, type, listener) {
  const { listeners, onChange } = targets.get(object);
  const rest = listenersOf(object, type).filter((other) => other !== listener);
  if (rest.length > 0) listeners.set(type, rest);
  else listeners.delete(type);
  listener.isRemoved = true;
  listener.unwatch?.();
  onChange?.(type);
}

function find(object, type, callback, capture) {
  return listenersOf(object, type).find((other) => other.callback === callback && other.capture === capture);
}

function callPhase(object, eventObject, event, capture) {
  const listeners = listenersOf(object, event.type);
  for (let index = 0, end = event.isStopped ? 0 : listeners.length; index < end && !event.isStoppedAtOnce; index++) {
    const listener = listeners[index];
    if (listener.isRemoved || listener.capture !== capture) continue;
    if (listener.once) remove(object, event.type, listener);
    event.isPassive = listener.passive;
    try {
      if (typeof listener.callback === "function") Reflect.apply(listener.callback, object, [eventObject]);
      else listener.callback.handleEvent(eventObject);
    } catch (error) {
      idl.report(error);
    }
    event.isPassive = false;
  }
}

// Returns whether nothing has cancelled it.
function dispatch(object, eventObject, isFromHost = true) {
  const event = events.get(eventObject);
  if (event.currentTarget !== null) throw domError("InvalidStateError", "The event is already being dispatched");
  event.isTrusted = isFromHost;
  event.target = event.currentTarget = object;
  callPhase(object, eventObject, event, true);
  callPhase(object, eventObject, event, false);
  event.currentTarget = null;
  event.isStopped = event.isStoppedAtOnce = false;
  return !event.isCanceled;
}

function checkCallback(callback) {
  if (callback != null && !isObject(callback)) throw new TypeError("The listener must be a function or an object");
}

// In a worker these methods are global too, and may be called without a receiver.
function targetOf(receiver) {
  targets.get(receiver ?? globalThis);
  return receiver ?? globalThis;
}

class EventTarget {
  constructor() { makeTarget(this); }

  addEventListener(type, callback, options = undefined) {
    const object = targetOf(this);
    required(arguments, 2);
    type = `${type}`;
    checkCallback(callback);
    const { capture, once, passive, signal } = isObject(options) ? options : { capture: options };
    const abort = signal === undefined ? undefined : load("abort").signals.get(signal);
    if (callback == null || abort?.isAborted || find(object, type, callback, !!capture)) return;
    const listener = { callback, capture: !!capture, once: !!once, passive: !!passive, isRemoved: false };
    listener.unwatch = abort?.watch(() => remove(object, type, listener));
    add(object, type, listener);
  }

  removeEventListener(type, callback, options = undefined) {
    const object = targetOf(this);
    required(arguments, 2);
    type = `${type}`;
    checkCallback(callback);
    const listener = find(object, type, callback, !!(isObject(options) ? options.capture : options));
    if (listener) remove(object, type, listener);
  }

  dispatchEvent(event) { return dispatch(targetOf(this), event, false); }
}
shape(EventTarget);

function setHandler(object, type, value) {
  const handlers = (targets.get(object).handlers ??= new Map());
  const handler = handlers.get(type);
  if (!isObject(value)) {
    if (handlers.delete(type)) remove(object, type, handler);
  } else if (handler) {
    handler.value = value;
  } else {
    const listener = { value, capture: false, once: false, passive: false, isRemoved: false };
    listener.callback = (event) => {
      const { value } = listener;
      if (typeof value === "function" && Reflect.apply(value, object, [event]) === false) cancel(events.get(event));
    };
    handlers.set(type, listener);
    add(object, type, listener);
  }
}

// https://html.spec.whatwg.org/multipage/webappapis.html#event-handler-idl-attributes
function defineHandler(holder, type, afterSet = undefined) {
  const name = `on${type}`;
  Object.defineProperties(holder, Object.getOwnPropertyDescriptors({
    get [name]() { return targets.get(this ?? globalThis).handlers?.get(type)?.value ?? null; },
    set [name](value) {
      setHandler(this ?? globalThis, type, value);
      afterSet?.(this);
    },
  }));
}

const hasListener = (object, type) => listenersOf(object, type).length > 0;

return { CustomEvent, Event, EventTarget, defineHandler, dispatch, hasListener, makeTarget };
