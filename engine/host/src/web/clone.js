// https://html.spec.whatwg.org/multipage/structured-data.html#safe-passing-of-structured-data
// The engine copies the language's own objects. Those of the web's interfaces travel beside them, as descriptions.
"use strict";

// The script that can `save` and `revive` each interface that may be copied.
const SERIALIZABLE = { __proto__: null, Blob: "blob", File: "blob", DOMException: "exception" };

function refuse(message) {
  throw idl.domError("DataCloneError", message);
}

// From the last argument of `structuredClone` or `postMessage`.
function transferList(options) {
  const { transfer = [] } = idl.dictionary(options);
  return idl.sequence(transfer, (item) => {
    if (!idl.isObject(item)) throw new TypeError("Only an object can be transferred");
    return item;
  });
}

// Gives a parcel, which can be sent to another engine, and unpacked once.
function pack(value, transfer) {
  const buffers = [], ports = [], descriptions = [];
  for (const item of transfer) {
    if (host.isBuffer(item)) buffers.push(item);
    else if (idl.interfaceOf(item) !== "MessagePort") refuse("Only an ArrayBuffer or a MessagePort can be transferred.");
    else if (!ports.includes(item) && load("messaging").isOpen(item)) ports.push(item);
    else refuse("A MessagePort is closed, or is listed twice for transfer.");
  }
  function claim(object) {
    const name = idl.interfaceOf(object);
    if (name === undefined) return false;
    const script = SERIALIZABLE[name];
    if (script !== undefined) descriptions.push({ script, saved: load(script).save(object) });
    else if (ports.includes(object)) descriptions.push({ port: ports.indexOf(object) });
    else refuse(name === "MessagePort" ? "A MessagePort must be listed for transfer." : `${name} could not be cloned.`);
    return true;
  }
  try {
    const parcel = host.pack(value, buffers, claim, descriptions);
    for (const port of ports) host.enclose(parcel, load("messaging").detach(port));
    return parcel;
  } catch (error) {
    if (error instanceof TypeError && error.code === "DataCloneError") refuse(error.message);
    throw error;
  }
}

function unpack(parcel) {
  let ports = [];
  const data = host.unpack(parcel, (descriptions, handles) => {
    ports = handles.map((handle) => load("messaging").newPort(handle));
    return descriptions.map(({ script, saved, port }) => (script ? load(script).revive(saved) : ports[port]));
  });
  return { data, ports };
}

return {
  pack, refuse, transferList, unpack,
  structuredClone(value, options = undefined) {
    idl.required(arguments, 1);
    return unpack(pack(value, transferList(options))).data;
  },
};
