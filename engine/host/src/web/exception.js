// https://webidl.spec.whatwg.org/#idl-DOMException
"use strict";

// The constant for each old code, from 1 on, and the name of the error that has it.
const CODES = [
  ["INDEX_SIZE", "IndexSize"], ["DOMSTRING_SIZE"], ["HIERARCHY_REQUEST", "HierarchyRequest"],
  ["WRONG_DOCUMENT", "WrongDocument"], ["INVALID_CHARACTER", "InvalidCharacter"], ["NO_DATA_ALLOWED"],
  ["NO_MODIFICATION_ALLOWED", "NoModificationAllowed"], ["NOT_FOUND", "NotFound"], ["NOT_SUPPORTED", "NotSupported"],
  ["INUSE_ATTRIBUTE", "InUseAttribute"], ["INVALID_STATE", "InvalidState"], ["SYNTAX", "Syntax"],
  ["INVALID_MODIFICATION", "InvalidModification"], ["NAMESPACE", "Namespace"], ["INVALID_ACCESS", "InvalidAccess"],
  ["VALIDATION"], ["TYPE_MISMATCH", "TypeMismatch"], ["SECURITY", "Security"], ["NETWORK", "Network"],
  ["ABORT", "Abort"], ["URL_MISMATCH", "URLMismatch"], ["QUOTA_EXCEEDED", "QuotaExceeded"], ["TIMEOUT", "Timeout"],
  ["INVALID_NODE_TYPE", "InvalidNodeType"], ["DATA_CLONE", "DataClone"],
];

const fields = idl.slot("DOMException");
const hide = (object, key, value) => Object.defineProperty(object, key, { value, writable: true, configurable: true });

// Its instances are real errors, but the class itself does not inherit from `Error`.
class DOMException {
  constructor(message = "", options = "Error") {
    message = `${message}`;
    const hasOptions = typeof options === "object" && options !== null;
    const name = `${hasOptions ? (options.name ?? "Error") : options}`;
    const error = Reflect.construct(Error, [undefined, hasOptions ? options : undefined], new.target);
    return fields.set(error, { name, message });
  }

  get name() { return fields.get(this).name; }
  get message() { return fields.get(this).message; }

  get code() {
    const { name } = fields.get(this);
    return CODES.findIndex(([, known]) => known !== undefined && `${known}Error` === name) + 1;
  }
}
Object.setPrototypeOf(DOMException.prototype, Error.prototype);
idl.shape(DOMException, Object.fromEntries(CODES.map(([constant], index) => [`${constant}_ERR`, index + 1])));

const save = (error) => ({ ...fields.get(error), stack: `${error.stack}` });
const revive = ({ name, message, stack }) => hide(new DOMException(message, name), "stack", stack);

return { DOMException, save, revive };
