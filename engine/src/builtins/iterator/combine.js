// Iterators over several others. A list of sources holds `{ iterator, next }`, or null for one that has ended.

// https://tc39.es/ecma262/#sec-iteratorcloseall
function iteratorCloseAll(sources) {
  for (let index = sources.length - 1; index >= 0; index--) {
    const source = sources[index];
    sources[index] = null;
    try {
      if (source !== null) iteratorClose(source.iterator);
    } catch (error) {
      throw iteratorAbandonAll(sources, error);
    }
  }
}

function iteratorAbandonAll(sources, error) {
  for (let index = sources.length - 1; index >= 0; index--) {
    if (sources[index] !== null) iteratorCloseQuietly(sources[index].iterator);
  }
  return error;
}

// https://tc39.es/ecma262/#sec-iterator.concat
function iteratorConcat(...iterables) {
  const methods = [];
  for (let index = 0; index < iterables.length; index++) {
    const method = $isObject(iterables[index]) ? getMethod(iterables[index], $symbolIterator) : undefined;
    if (method === undefined) throw new TypeError(`${$show(iterables[index])} is not an iterable object`);
    $append(methods, method);
  }
  const open = [null];
  let index = 0;
  return iteratorHelper(open, iteratorCloseAll, () => {
    for (; index < iterables.length; index++) {
      const { iterator, next } = (open[0] ??= iteratorOpen(iterables[index], methods[index]));
      const value = iteratorNextValue(iterator, next);
      if (value !== $hole) return value;
      open[0] = null;
    }
    return $hole;
  });
}

function iteratorZipOptions(iterables, options) {
  if (!$isObject(iterables)) throw new TypeError(`${$show(iterables)} is not an object`);
  if (options !== undefined && !$isObject(options)) throw new TypeError(`${$show(options)} is not an object`);
  let mode = options?.mode;
  if (mode === undefined) mode = "shortest";
  if (mode !== "shortest" && mode !== "longest" && mode !== "strict") {
    throw new TypeError(`The mode ${$show(mode)} is none of "shortest", "longest" and "strict"`);
  }
  const padding = mode === "longest" ? options.padding : undefined;
  if (padding !== undefined && !$isObject(padding)) throw new TypeError(`${$show(padding)} is not an object`);
  return { mode, padding };
}

// https://tc39.es/proposal-joint-iteration/#sec-iterator.zip
function iteratorZip(iterables, options) {
  const { mode, padding } = iteratorZipOptions(iterables, options);
  const sources = [];
  const fillers = [];
  const input = iteratorOpen(iterables, getMethod(iterables, $symbolIterator));
  // What has to be closed after the sources.
  let unfinished;
  try {
    for (let item; (item = iteratorNextValue(input.iterator, input.next)) !== $hole; ) {
      unfinished = input.iterator;
      $append(sources, iteratorFlattenable(item, false));
      unfinished = undefined;
    }
    if (padding !== undefined) iteratorTakeInto(fillers, padding, sources.length);
  } catch (error) {
    iteratorAbandonAll(sources, error);
    throw unfinished === undefined ? error : iteratorAbandon(unfinished, error);
  }
  return iteratorZipSources(sources, mode, fillers, (row) => row);
}

function iteratorTakeInto(list, iterable, count) {
  const { iterator, next } = iteratorOpen(iterable, getMethod(iterable, $symbolIterator));
  while (list.length < count) {
    const value = iteratorNextValue(iterator, next);
    if (value === $hole) return;
    $append(list, value);
  }
  iteratorClose(iterator);
}

// https://tc39.es/proposal-joint-iteration/#sec-iterator.zipkeyed
function iteratorZipKeyed(iterables, options) {
  const { mode, padding } = iteratorZipOptions(iterables, options);
  const allKeys = $ownKeys(iterables);
  const keys = [];
  const sources = [];
  const fillers = [];
  try {
    for (let index = 0; index < allKeys.length; index++) {
      const item = $isEnumerable(iterables, allKeys[index]) ? iterables[allKeys[index]] : undefined;
      if (item === undefined) continue;
      $append(keys, allKeys[index]);
      $append(sources, iteratorFlattenable(item, false));
    }
    for (let index = 0; index < keys.length; index++) $append(fillers, padding?.[keys[index]]);
  } catch (error) {
    throw iteratorAbandonAll(sources, error);
  }
  return iteratorZipSources(sources, mode, fillers, (row) => {
    const record = $newBareObject();
    for (let index = 0; index < keys.length; index++) $define(record, keys[index], row[index]);
    return record;
  });
}

// https://tc39.es/proposal-joint-iteration/#sec-IteratorZip
function iteratorZipSources(sources, mode, fillers, finish) {
  let remaining = sources.length;
  return iteratorHelper(sources, iteratorCloseAll, () => {
    const row = [];
    for (let index = 0; index < sources.length; index++) {
      if (sources[index] !== null) {
        const value = iteratorZipStep(sources, index, iteratorNextValue);
        if (value !== $hole) {
          $append(row, value);
          continue;
        }
        if (mode === "strict") iteratorZipRequireEnd(sources, index);
        if (mode === "shortest") iteratorCloseAll(sources);
        if (mode !== "longest" || --remaining === 0) return $hole;
      }
      $append(row, index < fillers.length ? fillers[index] : undefined);
    }
    return remaining === 0 ? $hole : finish(row);
  });
}

// Takes one step of a source, and drops the source if that gives a hole or throws.
function iteratorZipStep(sources, index, step) {
  const source = sources[index];
  sources[index] = null;
  try {
    const value = step(source.iterator, source.next);
    if (value !== $hole) sources[index] = source;
    return value;
  } catch (error) {
    throw iteratorAbandonAll(sources, error);
  }
}

// The source at `ended` has ended, and so must all the others.
function iteratorZipRequireEnd(sources, ended) {
  const step = (iterator, next) => (iteratorResultOf(iterator, next).done ? $hole : undefined);
  for (let index = 1; index < sources.length; index++) {
    if (ended > 0 || iteratorZipStep(sources, index, step) !== $hole) {
      throw iteratorAbandonAll(sources, new TypeError("The iterators have different lengths"));
    }
  }
}
