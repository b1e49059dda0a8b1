// Sorting that calls back: a stable merge sort over the runs that the input already has.
//
// A comparator is always asked whether the later element belongs before the earlier one, as in V8, so one that
// returns only 0 and -1 works.

function arraySort(compare) {
  arrayRequireComparator(compare);
  const object = $toObject(this);
  const length = $toLength(object.length);
  const list = [];
  let present = 0;
  for (let index = 0; index < length; index++) {
    if (!(index in object)) continue;
    const value = object[index];
    if (value !== undefined) $append(list, value);
    present++;
  }
  const sorted = arraySortList(list, compare);
  let index = 0;
  for (const count = sorted.length; index < count; index++) object[index] = sorted[index];
  for (; index < present; index++) object[index] = undefined;
  for (; index < length; index++) delete object[index];
  return object;
}

function arrayToSorted(compare) {
  arrayRequireComparator(compare);
  const object = $toObject(this);
  const length = $toLength(object.length);
  if (length > 0xffffffff) throw new RangeError("Invalid array length");
  const list = [];
  for (let index = 0; index < length; index++) {
    const value = object[index];
    if (value !== undefined) $append(list, value);
  }
  const sorted = arraySortList(list, compare);
  while (sorted.length < length) $append(sorted, undefined);
  return sorted;
}

function arrayRequireComparator(compare) {
  if (compare !== undefined && !$isCallable(compare)) {
    throw new TypeError("The comparison function must be either a function or undefined");
  }
}

function arrayCompareText(left, right) {
  return $toString(left) < $toString(right) ? -1 : 0;
}

// Returns `list` or another list, with its values in order. None of them is `undefined`.
function arraySortList(list, compare) {
  const length = list.length;
  if (length < 2 || (compare === undefined && $sortPrimitives(list))) return list;
  compare ??= arrayCompareText;
  let end = arraySortRun(list, 0, compare);
  if (end === length) return list;
  const bounds = [0, end];
  while (end < length) {
    end = arraySortRun(list, end, compare);
    $append(bounds, end);
  }
  let spare = $copyList(list);
  const runs = bounds.length - 1;
  for (let width = 1; width < runs; width *= 2) {
    for (let run = 0; run < runs; run += 2 * width) {
      const middle = run + width < runs ? bounds[run + width] : length;
      end = run + 2 * width < runs ? bounds[run + 2 * width] : length;
      arrayMergeRuns(list, spare, bounds[run], middle, end, compare);
    }
    const merged = spare;
    spare = list;
    list = merged;
  }
  return list;
}

// Sorts a stretch from `start`: as far as it already rises or falls, and then by insertion until it is long enough to
// be worth merging. Returns its end.
function arraySortRun(list, start, compare) {
  const shortestRun = 16;
  const length = list.length;
  let end = start + 1;
  if (end === length) return end;
  const falls = +compare(list[end], list[start]) < 0;
  for (end++; end < length && +compare(list[end], list[end - 1]) < 0 === falls; ) end++;
  for (let lower = start, upper = end - 1; falls && lower < upper; lower++, upper--) {
    const value = list[lower];
    list[lower] = list[upper];
    list[upper] = value;
  }
  for (const limit = start + 2 * shortestRun > length ? length : start + shortestRun; end < limit; end++) {
    const value = list[end];
    let low = start;
    for (let high = end; low < high; ) {
      const middle = (low + high) >> 1;
      if (+compare(value, list[middle]) < 0) high = middle;
      else low = middle + 1;
    }
    for (let index = end; index > low; index--) list[index] = list[index - 1];
    list[low] = value;
  }
  return end;
}

// Merges `start..middle` and `middle..end` of `from` into the same stretch of `to`.
function arrayMergeRuns(from, to, start, middle, end, compare) {
  let left = start;
  let right = middle;
  let out = start;
  if (middle < end && +compare(from[middle], from[middle - 1]) < 0) {
    let earlier = from[left];
    let later = from[right];
    for (;;) {
      if (+compare(later, earlier) < 0) {
        to[out] = later;
        out++;
        if (++right === end) break;
        later = from[right];
      } else {
        to[out] = earlier;
        out++;
        if (++left === middle) break;
        earlier = from[left];
      }
    }
  }
  for (; left < middle; left++, out++) to[out] = from[left];
  for (; right < end; right++) to[right] = from[right];
}
