// The functions of `Object` and its prototype, where they meet getters, iterables or a Proxy.

// It takes over from the native at `sources[0]`, of which `keys` may be what is left.
// https://tc39.es/ecma262/#sec-object.assign
function objectAssign(target, sources, keys) {
  for (let position = 0; position < sources.length; position++, keys = undefined) {
    if (sources[position] === undefined || sources[position] === null) continue;
    const source = $toObject(sources[position]);
    keys ??= $ownKeys(source);
    for (let index = 0; index < keys.length; index++) {
      const key = keys[index];
      if ($isEnumerable(source, key)) target[key] = source[key];
    }
  }
  return target;
}

// https://tc39.es/ecma262/#sec-objectdefineproperties
function objectDefineProperties(target, properties) {
  if (!$isObject(target)) throw new TypeError("Object.defineProperties called on non-object");
  const source = $toObject(properties);
  const keys = $ownKeys(source);
  const descriptors = [];
  for (let index = 0; index < keys.length; index++) {
    const key = keys[index];
    $append(descriptors, $isEnumerable(source, key) ? $toDescriptor(source[key]) : undefined);
  }
  for (let index = 0; index < keys.length; index++) {
    if (descriptors[index] !== undefined) $defineProperty(target, keys[index], descriptors[index]);
  }
  return target;
}

// https://tc39.es/ecma262/#sec-enumerableownproperties
function objectEnumerate(value, item) {
  const object = $toObject(value);
  const keys = $ownKeys(object);
  const items = [];
  for (let index = 0; index < keys.length; index++) {
    const key = keys[index];
    if (typeof key === "string" && $isEnumerable(object, key)) $append(items, item(object, key));
  }
  return items;
}

function objectKeys(value) {
  return objectEnumerate(value, (object, key) => key);
}

function objectValues(value) {
  return objectEnumerate(value, (object, key) => object[key]);
}

function objectEntries(value) {
  return objectEnumerate(value, (object, key) => [key, object[key]]);
}

// https://tc39.es/ecma262/#sec-object.fromentries
function objectFromEntries(entries) {
  const object = {};
  for (const entry of entries) {
    if (!$isObject(entry)) {
      throw new TypeError(`Iterator value ${$show(entry)} is not an entry object`);
    }
    const key = entry[0];
    const value = entry[1];
    $define(object, $toPropertyKey(key), value);
  }
  return object;
}

// https://tc39.es/ecma262/#sec-object.getownpropertydescriptors
function objectGetOwnPropertyDescriptors(value) {
  const object = $toObject(value);
  const keys = $ownKeys(object);
  const descriptors = {};
  for (let index = 0; index < keys.length; index++) {
    const descriptor = $getOwnPropertyDescriptor(object, keys[index]);
    if (descriptor !== undefined) $define(descriptors, keys[index], descriptor);
  }
  return descriptors;
}

// https://tc39.es/ecma262/#sec-object.groupby
function objectGroupBy(items, callback) {
  requireCallable(callback);
  const groups = $createFrom(null);
  let index = 0;
  for (const item of items) {
    const key = $toPropertyKey(callback(item, index++));
    const group = (groups[key] ??= []);
    $append(group, item);
  }
  return groups;
}

// https://tc39.es/ecma262/#sec-object.preventextensions
function objectPreventExtensions(object) {
  if ($preventExtensions(object)) return object;
  if ($isProxy(object)) throw proxyError("preventExtensions", "trap returned falsish");
  throw new TypeError(`Cannot prevent extensions of ${$show(object)}, whose length can change`);
}

// https://tc39.es/ecma262/#sec-setintegritylevel
function objectRestrict(object, frozen) {
  const keys = $ownKeys(objectPreventExtensions(object));
  const sealed = { __proto__: null, configurable: false };
  const readOnly = { __proto__: null, configurable: false, writable: false };
  for (let index = 0; index < keys.length; index++) {
    const current = frozen ? $getOwnProperty(object, keys[index]) : sealed;
    if (current === undefined) continue;
    $defineProperty(object, keys[index], current.writable === undefined ? sealed : readOnly);
  }
  return object;
}

// https://tc39.es/ecma262/#sec-testintegritylevel
function objectIsRestricted(object, frozen) {
  if ($isExtensible(object)) return false;
  const keys = $ownKeys(object);
  for (let index = 0; index < keys.length; index++) {
    const current = $getOwnProperty(object, keys[index]);
    if (current?.configurable || (frozen && current?.writable)) return false;
  }
  return true;
}

function objectDefineOnProxy(proxy, key, descriptor) {
  if (proxyDefineOwnProperty(proxy, key, descriptor)) return proxy;
  throw proxyRefusal("defineProperty", key);
}

function objectDescribeOnProxy(proxy, key) {
  const descriptor = proxyGetOwnProperty(proxy, key);
  return descriptor && { ...descriptor };
}

function objectHasOwnOnProxy(proxy, key) {
  return proxyGetOwnProperty(proxy, key) !== undefined;
}

function objectIsEnumerableOnProxy(proxy, key) {
  return $isEnumerable(proxy, key) === true;
}

function objectOwnKeysOnProxy(proxy, symbols) {
  const keys = proxyOwnKeys(proxy);
  const wanted = [];
  for (let index = 0; index < keys.length; index++) {
    if ((typeof keys[index] === "symbol") === symbols) $append(wanted, keys[index]);
  }
  return wanted;
}

function objectSetPrototypeOnProxy(proxy, prototype, result) {
  if (proxySetPrototypeOf(proxy, prototype)) return result;
  throw proxyError("setPrototypeOf", "trap returned falsish");
}

function objectInheritsFrom(object, prototype) {
  do object = $prototypeOf(object);
  while (object !== null && object !== prototype);
  return object !== null;
}

// https://tc39.es/ecma262/#sec-object.prototype.tostring
function objectToString(untagged) {
  const tag = $toObject(this)[$symbolToStringTag];
  return typeof tag === "string" ? `[object ${tag}]` : untagged;
}

// https://tc39.es/ecma262/#sec-object.prototype.tolocalestring
function objectToLocaleString() {
  return this.toString();
}

// https://tc39.es/ecma262/#sec-object.prototype.__defineGetter__
function objectDefineGetter(key, get) {
  const object = $toObject(this);
  requireCallable(get);
  $defineProperty(object, key, { __proto__: null, get, enumerable: true, configurable: true });
}

function objectDefineSetter(key, set) {
  const object = $toObject(this);
  requireCallable(set);
  $defineProperty(object, key, { __proto__: null, set, enumerable: true, configurable: true });
}

// https://tc39.es/ecma262/#sec-object.prototype.__lookupGetter__
function objectLookupGetter(key) {
  return objectLookUp($toObject(this), $toPropertyKey(key))?.get;
}

function objectLookupSetter(key) {
  return objectLookUp($toObject(this), $toPropertyKey(key))?.set;
}

function objectLookUp(object, key) {
  for (; object !== null; object = $prototypeOf(object)) {
    const descriptor = $getOwnProperty(object, key);
    if (descriptor !== undefined) return descriptor;
  }
}
