// https://html.spec.whatwg.org/multipage/web-messaging.html
"use strict";

const { Event, EventTarget, defineHandler, dispatch, makeTarget } = load("events");
const { pack, refuse, transferList, unpack } = load("clone");
const ports = idl.slot("MessagePort");

class MessageEvent extends Event {
  #data;
  #lastEventId;
  #origin;
  #ports;
  #source;

  constructor(type, options = undefined) {
    super(...arguments);
    const { data = null, lastEventId = "", origin = "", ports: listed = [], source = null } = idl.dictionary(options);
    this.#data = data;
    this.#lastEventId = `${lastEventId}`;
    this.#origin = `${origin}`.toWellFormed();
    this.#ports = Object.freeze(idl.sequence(listed, (port) => ports.get(port) && port));
    this.#source = source;
  }

  get data() { return this.#data; }
  get origin() { return this.#origin; }
  get lastEventId() { return this.#lastEventId; }
  get source() { return this.#source; }
  get ports() { return this.#ports; }

  // Unlike the constructor, it keeps a message that is `undefined`.
  static of(message) {
    const event = new MessageEvent("message", message);
    event.#data = message.data;
    return event;
  }
}
const messageEvent = MessageEvent.of;
delete MessageEvent.of;
idl.shape(MessageEvent);

// One end of a channel, whose messages become events of `target`. They wait in the host until it listens.
class End {
  isListening = false;

  // `handle` is null once it is closed or transferred.
  constructor(handle, target) {
    this.handle = handle;
    this.target = target;
  }

  listen(isWanted = true) {
    if (this.handle === null || this.isListening === isWanted) return;
    this.isListening = isWanted;
    host.listen(this.handle, isWanted ? () => this.receive() : null);
  }

  receive() {
    const parcel = host.receive(this.handle);
    if (parcel === null) this.close();
    else dispatch(this.target, messageEvent(unpack(parcel)));
  }

  // The arguments are those of `postMessage`.
  post(given) {
    idl.required(given, 1);
    const options = given[1];
    const isList = idl.isObject(options) && options[Symbol.iterator] != null;
    const transfer = options === undefined ? [] : transferList(isList ? { transfer: options } : options);
    if (transfer.includes(this.target)) refuse("A MessagePort cannot be sent through itself.");
    const parcel = pack(given[0], transfer);
    if (this.handle !== null) host.send(this.handle, parcel);
  }

  detach() {
    const { handle } = this;
    this.listen(false);
    this.handle = null;
    return handle;
  }

  close() {
    if (this.handle !== null) host.close(this.detach());
  }
}

class MessagePort extends EventTarget {
  constructor() { idl.illegalConstructor(); }
  postMessage(message) { ports.get(this).post(arguments); }
  start() { ports.get(this).listen(); }
  close() { ports.get(this).close(); }
}
defineHandler(MessagePort.prototype, "message", (port) => ports.get(port).listen());
defineHandler(MessagePort.prototype, "messageerror");
idl.shape(MessagePort);

function newPort(handle) {
  const port = makeTarget(Object.create(MessagePort.prototype));
  return ports.set(port, new End(handle, port));
}

class MessageChannel {
  #ports = host.newChannel().map(newPort);

  get port1() { return this.#ports[0]; }
  get port2() { return this.#ports[1]; }
}
idl.shape(MessageChannel);

const isOpen = (port) => ports.has(port) && ports.get(port).handle !== null;
const detach = (port) => ports.get(port).detach() ?? refuse("A MessagePort was closed while it was being sent.");

return { End, MessageChannel, MessageEvent, MessagePort, detach, isOpen, newPort };
