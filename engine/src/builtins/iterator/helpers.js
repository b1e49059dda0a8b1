// The lazy methods of Iterator.prototype. Each makes a helper, which behaves as a generator would.
//
// A helper's `pull()` is all that `next` does, but for making a result object: it returns the next value, or a hole at the
// end. `close(source)` is for an early return. It is running while it is neither suspended nor done.
//
// A `pull` that starts with `const own = helper` then has its state in a register, and need not load it from the outer scope
// at each use.

function iteratorState(source, close) {
  // Each value sets this to `true`, so telling that there has been none takes no further store.
  return { isSuspended: "at its start", isDone: false, pull: undefined, source, close };
}

// The object that scripts see for a helper.
function iteratorExpose(helper, pull) {
  helper.pull = pull;
  return $createBranded($iteratorHelperPrototype, "Iterator Helper", helper);
}

function iteratorRequireDone(helper) {
  if (!helper.isDone) throw new TypeError("Generator is already running");
  return $hole;
}

// Ends a helper, and gives back the error to throw. If a callback threw it, the source is closed first.
function iteratorFail(helper, error, isFromCallback) {
  if (isFromCallback) iteratorCloseQuietly(helper.source);
  helper.isDone = true;
  return error;
}

// A helper whose values `advance()` gives. The four commonest have a `pull` of their own, which saves a call for each value.
function iteratorHelper(source, close, advance) {
  const helper = iteratorState(source, close);
  return iteratorExpose(helper, () => {
    if (!helper.isSuspended) return iteratorRequireDone(helper);
    helper.isSuspended = false;
    try {
      const value = advance();
      helper.isDone = value === $hole;
      helper.isSuspended = value !== $hole;
      return value;
    } catch (error) {
      throw iteratorFail(helper, error, false);
    }
  });
}

// https://tc39.es/ecma262/#sec-%iteratorhelperprototype%.next
function iteratorHelperNext() {
  const value = $slotsOf(this, "Iterator Helper").pull();
  return value === $hole ? { value: undefined, done: true } : { value, done: false };
}

// https://tc39.es/ecma262/#sec-%iteratorhelperprototype%.return
function iteratorHelperReturn() {
  const helper = $slotsOf(this, "Iterator Helper");
  if (helper.isSuspended) {
    helper.isDone = helper.isSuspended !== true;
    helper.isSuspended = false;
    try {
      helper.close(helper.source);
    } finally {
      helper.isDone = true;
    }
  }
  iteratorRequireDone(helper);
  return { value: undefined, done: true };
}

// https://tc39.es/ecma262/#sec-iterator.prototype.map
function iteratorMap(mapper) {
  const pull = iteratorPrepare(this, "map", mapper);
  const helper = iteratorState(this, iteratorClose);
  let index = -1;
  return iteratorExpose(helper, () => {
    const own = helper;
    if (own.isSuspended) {
      own.isSuspended = false;
      let value = $hole;
      try {
        if ((value = pull()) !== $hole) {
          value = mapper(value, ++index);
          own.isSuspended = true;
          return value;
        }
      } catch (error) {
        throw iteratorFail(own, error, value !== $hole);
      }
      own.isDone = true;
    }
    return iteratorRequireDone(own);
  });
}

// https://tc39.es/ecma262/#sec-iterator.prototype.filter
function iteratorFilter(predicate) {
  const pull = iteratorPrepare(this, "filter", predicate);
  const helper = iteratorState(this, iteratorClose);
  let index = -1;
  return iteratorExpose(helper, () => {
    const own = helper;
    if (own.isSuspended) {
      own.isSuspended = false;
      let value = $hole;
      try {
        for (; (value = pull()) !== $hole; value = $hole) {
          if (predicate(value, ++index)) {
            own.isSuspended = true;
            return value;
          }
        }
      } catch (error) {
        throw iteratorFail(own, error, value !== $hole);
      }
      own.isDone = true;
    }
    return iteratorRequireDone(own);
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
  const helper = iteratorState(this, iteratorClose);
  return iteratorExpose(helper, () => {
    const own = helper;
    if (own.isSuspended) {
      own.isSuspended = false;
      try {
        if (--remaining < 0) {
          iteratorClose(own.source);
        } else {
          const value = pull();
          if (value !== $hole) {
            own.isSuspended = true;
            return value;
          }
        }
      } catch (error) {
        throw iteratorFail(own, error, false);
      }
      own.isDone = true;
    }
    return iteratorRequireDone(own);
  });
}

// https://tc39.es/ecma262/#sec-iterator.prototype.drop
function iteratorDrop(limit) {
  iteratorRequireObject(this, "drop");
  let remaining = iteratorCount(this, limit);
  const next = this.next;
  const pull = iteratorPuller(this, next);
  const skip = () => {
    while (remaining > 0 && !iteratorResultOf(this, next).done) remaining--;
    return remaining === 0;
  };
  const helper = iteratorState(this, iteratorClose);
  return iteratorExpose(helper, () => {
    const own = helper;
    if (own.isSuspended) {
      own.isSuspended = false;
      try {
        const value = remaining === 0 || skip() ? pull() : $hole;
        if (value !== $hole) {
          own.isSuspended = true;
          return value;
        }
      } catch (error) {
        throw iteratorFail(own, error, false);
      }
      own.isDone = true;
    }
    return iteratorRequireDone(own);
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
