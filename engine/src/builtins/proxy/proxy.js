// The internal methods of a Proxy, with the checks of their invariants.
// https://tc39.es/ecma262/#sec-proxy-object-internal-methods-and-internal-slots
//
// A key is a string or a symbol. A descriptor is a record: an object without a prototype, which no
// script sees. The target is read before the trap is, because a getter may revoke the Proxy.

// Whether a handler's property is a trap, and not absent.
function proxyIsTrap(trap, name) {
  if ($isCallable(trap)) return true;
  if (trap === undefined || trap === null) return false;
  throw proxyError(name, `trap ${$show(trap)} is not a function`);
}

function proxyError(trap, problem) {
  return new TypeError(`'${trap}' on proxy: ${problem}`);
}

function proxyKeyError(trap, action, key, reason) {
  return proxyError(trap, `trap ${action} for property '${String(key)}'${reason}`);
}

function proxyRefusal(trap, key) {
  return proxyKeyError(trap, "returned falsish", key, "");
}

// The answer of a store or a deletion that was refused.
function proxyFail(trap, key, throws) {
  if (throws) throw proxyRefusal(trap, key);
  return false;
}

// A trap has claimed that `key` is absent.
function proxyCheckAbsence(trap, action, target, key) {
  const current = $getOwnProperty(target, key);
  if (current === undefined) return;
  if (!current.configurable) {
    throw proxyKeyError(trap, action, key, ", which is non-configurable in the target");
  }
  if (!$isExtensible(target)) {
    throw proxyKeyError(trap, action, key, ", which exists in the non-extensible target");
  }
}

// A trap has claimed that `key` has the `descriptor`, while the target has `current`.
function proxyCheckDescriptor(trap, key, descriptor, current, extensible, handler) {
  let reason;
  if (!$isCompatible(extensible, descriptor, current)) {
    reason = current ? "is incompatible in the target" : "is absent from the non-extensible target";
  } else if (descriptor.configurable === false && current?.configurable !== false) {
    reason = "is absent or configurable in the target";
  } else if (descriptor.writable === false && current?.writable && !current.configurable) {
    reason = "is writable and non-configurable in the target";
  } else {
    return;
  }
  if ($isTrustedHandler(handler)) return;
  throw proxyKeyError(trap, "claimed a descriptor", key, `, which ${reason}`);
}

function proxyGetPrototypeOf(proxy) {
  const target = $proxyTarget(proxy, "getPrototypeOf");
  const handler = $proxyHandler(proxy);
  const trap = handler.getPrototypeOf;
  if (!proxyIsTrap(trap, "getPrototypeOf")) return $prototypeOf(target);
  const prototype = $call(trap, handler, target);
  if (prototype !== null && !$isObject(prototype)) {
    throw proxyError("getPrototypeOf", "trap returned neither object nor null");
  }
  if ($isExtensible(target) || prototype === $prototypeOf(target)) return prototype;
  throw proxyError("getPrototypeOf", "trap did not return the non-extensible target's prototype");
}

function proxySetPrototypeOf(proxy, prototype) {
  const target = $proxyTarget(proxy, "setPrototypeOf");
  const handler = $proxyHandler(proxy);
  const trap = handler.setPrototypeOf;
  if (!proxyIsTrap(trap, "setPrototypeOf")) return $setPrototypeOf(target, prototype);
  if (!$call(trap, handler, target, prototype)) return false;
  if ($isExtensible(target) || prototype === $prototypeOf(target)) return true;
  throw proxyError("setPrototypeOf", "trap returned truish, but the target is not extensible");
}

function proxyIsExtensible(proxy) {
  const target = $proxyTarget(proxy, "isExtensible");
  const handler = $proxyHandler(proxy);
  const trap = handler.isExtensible;
  if (!proxyIsTrap(trap, "isExtensible")) return $isExtensible(target);
  const extensible = !!$call(trap, handler, target);
  if (extensible === $isExtensible(target)) return extensible;
  throw proxyError("isExtensible", "trap result does not reflect the target's extensibility");
}

function proxyPreventExtensions(proxy) {
  const target = $proxyTarget(proxy, "preventExtensions");
  const handler = $proxyHandler(proxy);
  const trap = handler.preventExtensions;
  if (!proxyIsTrap(trap, "preventExtensions")) return $preventExtensions(target);
  if (!$call(trap, handler, target)) return false;
  if (!$isExtensible(target)) return true;
  throw proxyError("preventExtensions", "trap returned truish, but the target is extensible");
}

function proxyGetOwnProperty(proxy, key) {
  const name = "getOwnPropertyDescriptor";
  const target = $proxyTarget(proxy, name);
  const handler = $proxyHandler(proxy);
  const trap = handler.getOwnPropertyDescriptor;
  if (!proxyIsTrap(trap, name)) return $getOwnProperty(target, key);
  const result = $call(trap, handler, target, key);
  if (result === undefined) {
    proxyCheckAbsence(name, "returned undefined", target, key);
    return undefined;
  }
  if (!$isObject(result)) throw proxyKeyError(name, "returned neither object nor undefined", key, "");
  const current = $getOwnProperty(target, key);
  const extensible = $isExtensible(target);
  const descriptor = $completeDescriptor(result);
  proxyCheckDescriptor(name, key, descriptor, current, extensible, handler);
  return descriptor;
}

function proxyPermanentProperty(proxy, key) {
  const descriptor = proxyGetOwnProperty(proxy, key);
  return descriptor?.configurable ? undefined : descriptor;
}

function proxyFixedProperty(proxy, key) {
  const descriptor = proxyPermanentProperty(proxy, key);
  return descriptor?.writable ? undefined : descriptor;
}

function proxyDefineOwnProperty(proxy, key, descriptor) {
  const target = $proxyTarget(proxy, "defineProperty");
  const handler = $proxyHandler(proxy);
  const trap = handler.defineProperty;
  if (!proxyIsTrap(trap, "defineProperty")) return $defineOwnProperty(target, key, descriptor);
  if (!$call(trap, handler, target, key, { ...descriptor })) return false;
  const current = $getOwnProperty(target, key);
  proxyCheckDescriptor("defineProperty", key, descriptor, current, $isExtensible(target), handler);
  return true;
}

function proxyHas(proxy, key) {
  const target = $proxyTarget(proxy, "has");
  const handler = $proxyHandler(proxy);
  const trap = handler.has;
  if (!proxyIsTrap(trap, "has")) return key in target;
  if ($call(trap, handler, target, key)) return true;
  proxyCheckAbsence("has", "returned falsish", target, key);
  return false;
}

function proxyGet(proxy, key, receiver) {
  const target = $proxyTarget(proxy, "get");
  const handler = $proxyHandler(proxy);
  const trap = handler.get;
  if (!proxyIsTrap(trap, "get")) return $get(target, key, receiver);
  return proxyGetByTrap(trap, handler, target, key, receiver);
}

function proxyGetByTrap(trap, handler, target, key, receiver) {
  const value = $call(trap, handler, target, key, receiver);
  const fixed = $fixedProperty(target, key);
  if (fixed === undefined || fixed.get !== undefined) return value;
  if ($sameValue(value, fixed.value)) return value;
  const reason = `, which is fixed as ${$show(fixed.value)} in the target`;
  throw proxyKeyError("get", `returned ${$show(value)}`, key, reason);
}

function proxySet(proxy, key, value, receiver, throws) {
  const target = $proxyTarget(proxy, "set");
  const handler = $proxyHandler(proxy);
  const trap = handler.set;
  if (!$isCallable(trap) && !proxyIsTrap(trap, "set")) {
    return $set(target, key, value, receiver) || proxyFail("set", key, throws);
  }
  if (!$call(trap, handler, target, key, value, receiver)) return proxyFail("set", key, throws);
  const fixed = $fixedProperty(target, key);
  if (fixed === undefined || fixed.set !== undefined) return true;
  if (fixed.writable === false && $sameValue(value, fixed.value)) return true;
  const reason = ", which is read-only and non-configurable in the target";
  throw proxyKeyError("set", "returned truish", key, reason);
}

// The last steps of https://tc39.es/ecma262/#sec-ordinarysetwithowndescriptor
function proxySetOnReceiver(receiver, key, value, throws) {
  const current = proxyGetOwnProperty(receiver, key);
  if (current !== undefined && !current.writable) {
    if (throws) throw new TypeError(`Cannot redefine property: ${String(key)}`);
    return false;
  }
  const descriptor = current
    ? { __proto__: null, value }
    : { __proto__: null, value, writable: true, enumerable: true, configurable: true };
  return proxyDefineOwnProperty(receiver, key, descriptor) || proxyFail("defineProperty", key, throws);
}

function proxyDelete(proxy, key, throws) {
  const name = "deleteProperty";
  const target = $proxyTarget(proxy, name);
  const handler = $proxyHandler(proxy);
  const trap = handler.deleteProperty;
  if (!proxyIsTrap(trap, name)) return $deleteProperty(target, key) || proxyFail(name, key, throws);
  if (!$call(trap, handler, target, key)) return proxyFail(name, key, throws);
  proxyCheckAbsence(name, "returned truish", target, key);
  return true;
}

function proxyOwnKeys(proxy) {
  const target = $proxyTarget(proxy, "ownKeys");
  const handler = $proxyHandler(proxy);
  const trap = handler.ownKeys;
  if (!proxyIsTrap(trap, "ownKeys")) return $ownKeys(target);
  const keys = proxyKeyList($call(trap, handler, target));
  const listed = $createFrom(null);
  for (let index = 0; index < keys.length; index++) {
    const key = keys[index];
    if (listed[key]) throw proxyKeyError("ownKeys", "returned duplicate entries", key, "");
    listed[key] = true;
  }
  const extensible = $isExtensible(target);
  const actual = $ownKeys(target);
  let missing;
  for (let index = 0; index < actual.length; index++) {
    const key = actual[index];
    const isRequired = $permanentProperty(target, key) !== undefined || !extensible;
    if (isRequired && !listed[key]) missing ??= key;
  }
  if (missing !== undefined) {
    throw proxyError("ownKeys", `trap result did not include '${String(missing)}'`);
  }
  if (extensible || keys.length === actual.length) return keys;
  throw proxyError("ownKeys", "trap returned extra keys, but the target is not extensible");
}

// https://tc39.es/ecma262/#sec-createlistfromarraylike
function proxyKeyList(result) {
  if (!$isObject(result)) throw proxyError("ownKeys", "trap returned a non-object");
  const length = $toLength(result.length);
  const keys = [];
  for (let index = 0; index < length; index++) {
    const key = result[index];
    if (typeof key !== "string" && typeof key !== "symbol") {
      throw new TypeError(`${$show(key)} is not a valid property name`);
    }
    $append(keys, key);
  }
  return keys;
}

function proxyCall(proxy, receiver, list) {
  const target = $proxyTarget(proxy, "apply");
  const handler = $proxyHandler(proxy);
  const trap = handler.apply;
  if (!proxyIsTrap(trap, "apply")) return $apply(target, receiver, list);
  return $call(trap, handler, target, receiver, list);
}

function proxyConstruct(proxy, newTarget, list) {
  const target = $proxyTarget(proxy, "construct");
  const handler = $proxyHandler(proxy);
  const trap = handler.construct;
  if (!proxyIsTrap(trap, "construct")) return $construct(target, newTarget, list);
  const object = $call(trap, handler, target, list, newTarget);
  if ($isObject(object)) return object;
  throw proxyError("construct", "trap returned a non-object");
}
