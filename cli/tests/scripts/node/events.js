const target = new EventTarget(), controller = new AbortController();
target.addEventListener("a", (event) => console.log("once", event.detail, event.target === target), { once: true });
target.addEventListener("a", () => console.log("until aborted"), { signal: controller.signal });
target.addEventListener("a", { handleEvent: (event) => event.preventDefault() });
console.log(target.dispatchEvent(new CustomEvent("a", { detail: 1, cancelable: true })));

const either = AbortSignal.any([controller.signal, AbortSignal.timeout(1e6)]);
controller.signal.onabort = () => console.log("source first", either.aborted);
either.onabort = () => console.log("then the follower", either.reason.name, either.reason.code);
controller.abort();
console.log(target.dispatchEvent(new Event("a")));

for (const Class of [Event, AbortSignal, Blob, DOMException, ReadableStream, TextDecoder, URL]) {
  const { value, writable } = Object.getOwnPropertyDescriptor(Class.prototype, Symbol.toStringTag);
  console.log(value, writable);
}
console.log(Event.AT_TARGET, DOMException.ABORT_ERR, Object.keys(AbortController.prototype).sort());
console.log(new TextDecoder("sjis").decode(Uint8Array.of(0x82, 0xa0)), new TextDecoder(" KOI8-R ").encoding);

AbortSignal.timeout(1).onabort = (event) => console.log(event.target.reason.name);
setTimeout(() => {
  setTimeout(() => console.log("timer"), 0);
  setImmediate(() => console.log("immediate"));
}, 200);
