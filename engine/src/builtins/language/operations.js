// The specification's abstract operations that run scripts, for all self-hosted code.

// https://tc39.es/ecma262/#sec-toprimitive
function toPrimitive(value, hint) {
  if (!$isObject(value)) return value;
  const exotic = value[$symbolToPrimitive];
  let result = value;
  if (exotic !== undefined && exotic !== null) {
    result = $call(requireCallable(exotic), value, hint);
  } else {
    const first = hint === "string" ? value.toString : value.valueOf;
    if ($isCallable(first)) result = $call(first, value);
    if (!$isObject(result)) return result;
    const second = hint === "string" ? value.valueOf : value.toString;
    if ($isCallable(second)) result = $call(second, value);
  }
  if ($isObject(result)) throw new TypeError("Cannot convert object to primitive value");
  return result;
}

function requireCallable(value) {
  if (!$isCallable(value)) throw new TypeError(`${$show(value)} is not a function`);
  return value;
}

// https://tc39.es/ecma262/#sec-getmethod
function getMethod(value, key) {
  const method = value[key];
  return method === undefined || method === null ? undefined : requireCallable(method);
}

// https://tc39.es/ecma262/#sec-speciesconstructor
function speciesConstructor(object, fallback) {
  const constructor = object.constructor;
  if (constructor === undefined) return fallback;
  if (!$isObject(constructor)) throw new TypeError("The .constructor property is not an object");
  const species = constructor[$symbolSpecies];
  if (species === undefined || species === null) return fallback;
  if (!$isConstructor(species)) throw new TypeError("object.constructor[Symbol.species] is not a constructor");
  return species;
}

// https://tc39.es/ecma262/#sec-iteratorclose
function iteratorClose(iterator) {
  const method = getMethod(iterator, "return");
  if (method === undefined) return;
  const result = $call(method, iterator);
  if (!$isObject(result)) throw new TypeError(`Iterator result ${$show(result)} is not an object`);
}

// For a throw in progress, which wins over any error here.
function iteratorCloseQuietly(iterator) {
  try {
    const method = iterator.return;
    if ($isCallable(method)) $call(method, iterator);
  } catch {}
}

// https://tc39.es/ecma262/#sec-createlistfromarraylike
function listFromArrayLike(object) {
  if (!$isObject(object)) throw new TypeError("CreateListFromArrayLike called on non-object");
  const length = $toLength(object.length);
  if (length > 2 ** 25) throw new RangeError("Too many elements in a list of arguments");
  const list = [];
  for (let i = 0; i < length; i++) $append(list, object[i]);
  return list;
}

function isEnumerableInProxy(proxy, key) {
  return proxyGetOwnProperty(proxy, key)?.enumerable;
}
