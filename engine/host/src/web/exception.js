// https://webidl.spec.whatwg.org/#idl-DOMException
"use strict";

// An old error's code is its place here.
const NAMES = `- IndexSize - HierarchyRequest WrongDocument InvalidCharacter - NoModificationAllowed NotFound
  NotSupported InUseAttribute InvalidState Syntax InvalidModification Namespace InvalidAccess - TypeMismatch Security
  Network Abort URLMismatch QuotaExceeded Timeout InvalidNodeType DataClone`.split(/\s+/);

class DOMException extends Error {
  constructor(message = "", options = "Error") {
    const hasOptions = typeof options === "object" && options !== null;
    super(`${message}`, hasOptions ? options : undefined);
    const name = `${hasOptions ? (options.name ?? "Error") : options}`;
    Object.defineProperty(this, "name", { value: name, writable: true, configurable: true });
  }

  get code() {
    return Math.max(NAMES.findIndex((name) => `${name}Error` === this.name && name !== "-"), 0);
  }
}
Object.defineProperty(DOMException.prototype, Symbol.toStringTag, { value: "DOMException", configurable: true });

return { DOMException };
