// The lazy methods of Iterator.prototype. Each is a pair of closures that behaves as a generator would.

// `advance()` returns the next value, or a hole at the end. `close(source)` is for an early return.
function iteratorHelper(source, close, advance) {
  // It is running while it is neither suspended nor done.
  let isSuspended = true;
  let isDone = false;
  let hasStarted = false;
  // All that `next` does, but for making a result object.
  const pull = () => {
    if (!isSuspended) return iteratorRequireDone(isDone);
    isSuspended = false;
    try {
      const value = advance();
      if (value !== $hole) {
        isSuspended = hasStarted = true;
        return value;
      }
    } catch (error) {
      isDone = true;
      throw error;
    }
    isDone = true;
    return $hole;
  };
  const stop = () => {
    if (!isSuspended) return iteratorRequireDone(isDone);
    isSuspended = false;
    isDone = !hasStarted;
    try {
      close(source);
    } finally {
      isDone = true;
    }
  };
  return $createBranded($iteratorHelperPrototype, "Iterator Helper", { pull, stop });
}

function iteratorRequireDone(isDone) {
  if (!isDone) throw new TypeError("Generator is already running");
  return $hole;
}

// https://tc39.es/ecma262/#sec-%iteratorhelperprototype%.next
function iteratorHelperNext() {
  const value = $slotsOf(this, "Iterator Helper").pull();
  return value === $hole ? { value: undefined, done: true } : { value, done: false };
}

// https://tc39.es/ecma262/#sec-%iteratorhelperprototype%.return
function iteratorHelperReturn() {
  $slotsOf(this, "Iterator Helper").stop();
  return { value: undefined, done: true };
}

// https://tc39.es/ecma262/#sec-iterator.prototype.map
function iteratorMap(mapper) {
  const pull = iteratorPrepare(this, "map", mapper);
  let index = 0;
  return iteratorHelper(this, iteratorClose, () => {
    const value = pull();
    if (value === $hole) return $hole;
    try {
      return mapper(value, index++);
    } catch (error) {
      throw iteratorAbandon(this, error);
    }
  });
}

// https://tc39.es/ecma262/#sec-iterator.prototype.filter
function iteratorFilter(predicate) {
  const pull = iteratorPrepare(this, "filter", predicate);
  let index = 0;
  return iteratorHelper(this, iteratorClose, () => {
    for (let value; (value = pull()) !== $hole; ) {
      try {
        if (predicate(value, index++)) return value;
      } catch (error) {
        throw iteratorAbandon(this, error);
      }
    }
    return $hole;
  });
}

// Converts a number of values, which is a safe integer that is not negative, or Infinity.
function iteratorCount(iterator, given) {
  try {
    const count = +given;
    if (count === Infinity || (count > -1 && count < 2 ** 53)) return $toInteger(count);
    throw new RangeError(`${count} is not a valid number of values`);
  } catch (error) {
    throw iteratorAbandon(iterator, error);
  }
}

// https://tc39.es/ecma262/#sec-iterator.prototype.take
function iteratorTake(limit) {
  iteratorRequireObject(this, "take");
  let remaining = iteratorCount(this, limit);
  const pull = iteratorPuller(this, this.next);
  return iteratorHelper(this, iteratorClose, () => {
    if (remaining-- > 0) return pull();
    iteratorClose(this);
    return $hole;
  });
}

// https://tc39.es/ecma262/#sec-iterator.prototype.drop
function iteratorDrop(limit) {
  iteratorRequireObject(this, "drop");
  let remaining = iteratorCount(this, limit);
  const next = this.next;
  const pull = iteratorPuller(this, next);
  return iteratorHelper(this, iteratorClose, () => {
    for (; remaining > 0; remaining--) {
      if (iteratorResultOf(this, next).done) return $hole;
    }
    return pull();
  });
}

// https://tc39.es/ecma262/#sec-iterator.prototype.flatmap
function iteratorFlatMap(mapper) {
  const pull = iteratorPrepare(this, "flatMap", mapper);
  const open = [{ iterator: this }, null];
  let index = 0;
  return iteratorHelper(open, iteratorCloseAll, () => {
    for (;;) {
      const item = open[1] === null ? pull() : undefined;
      if (item === $hole) return $hole;
      try {
        const inner = (open[1] ??= iteratorFlattenable(mapper(item, index++), false));
        const value = iteratorNextValue(inner.iterator, inner.next);
        if (value !== $hole) return value;
        open[1] = null;
      } catch (error) {
        throw iteratorAbandon(this, error);
      }
    }
  });
}

function iteratorRequireSize(iterator, method, size) {
  iteratorRequireObject(iterator, method);
  if (typeof size !== "number" || size % 1 !== 0) {
    throw iteratorAbandon(iterator, new TypeError(`${$show(size)} is not an integer`));
  }
  if (size < 1 || size > 0xffffffff) throw iteratorAbandon(iterator, new RangeError(`Invalid size: ${size}`));
}

// Groups values in arrays of `size`, each starting with the last `overlap` values of the one before.
function iteratorGroups(iterator, size, overlap, allowsPartial) {
  const pull = iteratorPuller(iterator, iterator.next);
  let group = [];
  let isExhausted = false;
  const close = () => isExhausted || iteratorClose(iterator);
  return iteratorHelper(iterator, close, () => {
    if (isExhausted) return $hole;
    while (group.length < size) {
      const value = pull();
      if (value === $hole) {
        isExhausted = true;
        return allowsPartial && group.length > 0 ? group : $hole;
      }
      $append(group, value);
    }
    const full = group;
    group = [];
    for (let index = size - overlap; index < size; index++) $append(group, full[index]);
    if (overlap > 0) allowsPartial = false;
    return full;
  });
}

// https://tc39.es/proposal-iterator-chunking/#sec-iterator.prototype.chunks
function iteratorChunks(size) {
  iteratorRequireSize(this, "chunks", size);
  return iteratorGroups(this, size, 0, true);
}

// https://tc39.es/proposal-iterator-chunking/#sec-iterator.prototype.windows
function iteratorWindows(size, undersized = "only-full") {
  iteratorRequireSize(this, "windows", size);
  if (undersized !== "only-full" && undersized !== "allow-partial") {
    throw iteratorAbandon(this, new TypeError(`${$show(undersized)} is neither "only-full" nor "allow-partial"`));
  }
  return iteratorGroups(this, size, size - 1, undersized === "allow-partial");
}
