// The methods of RegExp.prototype on a receiver that is not plain, where every step can be observed.

// Goes on with a method of a plain receiver that has made way for a pause: see `long_search.rs`.
function regExpSearchInParts(search) {
  let result = search;
  while (result === search) result = $continueSearch(search);
  return result;
}

// https://tc39.es/ecma262/#sec-regexpexec
function regExpExec(regexp, text) {
  const exec = regexp.exec;
  const result = $call($isCallable(exec) ? exec : $builtinExec, regexp, text);
  if (result === null || $isObject(result)) return result;
  throw new TypeError(`${$show(result)} is not an object or null`);
}

function regExpIsUnicode(flags) {
  return $stringIncludes(flags, "u") || $stringIncludes(flags, "v");
}

// Returns the matched text, having moved `lastIndex` on if that is empty.
function regExpPassMatch(regexp, text, result, unicode) {
  const matched = $toString(result[0]);
  if (matched === "") regexp.lastIndex = $advanceIndex(text, $toLength(regexp.lastIndex), unicode);
  return matched;
}

// https://tc39.es/ecma262/#sec-get-regexp.prototype.flags
function regExpFlags() {
  if (!$isObject(this)) throw new TypeError(`RegExp.prototype.flags getter called on non-object ${$show(this)}`);
  let flags = "";
  if (this.hasIndices) flags += "d";
  if (this.global) flags += "g";
  if (this.ignoreCase) flags += "i";
  if (this.multiline) flags += "m";
  if (this.dotAll) flags += "s";
  if (this.unicode) flags += "u";
  if (this.unicodeSets) flags += "v";
  if (this.sticky) flags += "y";
  return flags;
}

// https://tc39.es/ecma262/#sec-regexp.prototype.tostring
function regExpToString() {
  if (!$isObject(this)) {
    throw new TypeError(`Method RegExp.prototype.toString called on incompatible receiver ${$show(this)}`);
  }
  return `/${this.source}/${this.flags}`;
}

function regExpTest(string) {
  return regExpExec(this, $toString(string)) !== null;
}

// https://tc39.es/ecma262/#sec-regexp.prototype-%symbol.match%
function regExpMatch(string) {
  const text = $toString(string);
  const flags = $toString(this.flags);
  if (!$stringIncludes(flags, "g")) return regExpExec(this, text);
  const unicode = regExpIsUnicode(flags);
  this.lastIndex = 0;
  const matches = [];
  for (let result; (result = regExpExec(this, text)) !== null; ) {
    $append(matches, regExpPassMatch(this, text, result, unicode));
  }
  return matches.length === 0 ? null : matches;
}

// https://tc39.es/ecma262/#sec-regexp-prototype-%symbol.matchall%
function regExpMatchAll(string) {
  const text = $toString(string);
  const Species = speciesConstructor(this, RegExp);
  const flags = $toString(this.flags);
  const matcher = new Species(this, flags);
  matcher.lastIndex = $toLength(this.lastIndex);
  return $newRegExpIterator(matcher, text, $stringIncludes(flags, "g"), regExpIsUnicode(flags));
}

function regExpIteratorNext(regexp, text, global, unicode) {
  const result = regExpExec(regexp, text);
  if (result === null || !global) $finishRegExpIterator(this);
  else regExpPassMatch(regexp, text, result, unicode);
  return result === null ? { value: undefined, done: true } : { value: result, done: false };
}

function regExpReplace(string, replacement) {
  const text = $toString(string);
  if (!$isCallable(replacement)) replacement = $toString(replacement);
  const flags = $toString(this.flags);
  const global = $stringIncludes(flags, "g");
  if (global) this.lastIndex = 0;
  const results = [];
  for (let result; (result = regExpExec(this, text)) !== null; ) {
    $append(results, result);
    if (!global) break;
    regExpPassMatch(this, text, result, regExpIsUnicode(flags));
  }
  let replaced = "";
  let copied = 0;
  for (let index = 0; index < results.length; index++) {
    const result = results[index];
    const count = $toLength(result.length);
    const captures = [$toString(result[0])];
    let position = $toLength(result.index);
    if (position > text.length) position = text.length;
    for (let group = 1; group < count; group++) {
      const capture = result[group];
      $append(captures, capture === undefined ? capture : $toString(capture));
    }
    const piece = regExpReplacement(replacement, text, position, captures, result.groups);
    if (position >= copied) {
      replaced += $substring(text, copied, position) + piece;
      copied = position + captures[0].length;
    }
  }
  return replaced + $substring(text, copied);
}

function regExpReplacement(replacement, text, position, captures, groups) {
  if (!$isCallable(replacement)) {
    return $substitute(replacement, text, position, captures, groups === undefined ? groups : $toObject(groups));
  }
  $append(captures, position);
  $append(captures, text);
  if (groups !== undefined) $append(captures, groups);
  return $toString($apply(replacement, undefined, captures));
}

// https://tc39.es/ecma262/#sec-regexp.prototype-%symbol.search%
function regExpSearch(string) {
  const text = $toString(string);
  const previous = this.lastIndex;
  if (!$sameValue(previous, 0)) this.lastIndex = 0;
  const result = regExpExec(this, text);
  if (!$sameValue(this.lastIndex, previous)) this.lastIndex = previous;
  return result === null ? -1 : result.index;
}

function regExpSplit(string, limit) {
  const text = $toString(string);
  const Species = speciesConstructor(this, RegExp);
  const flags = $toString(this.flags);
  const unicode = regExpIsUnicode(flags);
  const splitter = new Species(this, $stringIncludes(flags, "y") ? flags : flags + "y");
  limit = limit === undefined ? 0xffffffff : +limit >>> 0;
  if (limit === 0) return [];
  if (text === "") return regExpExec(splitter, text) === null ? [text] : [];
  const parts = [];
  let start = 0;
  for (let position = 0; position < text.length; ) {
    splitter.lastIndex = position;
    const result = regExpExec(splitter, text);
    let end = result === null ? start : $toLength(splitter.lastIndex);
    if (end > text.length) end = text.length;
    if (end === start) {
      position = $advanceIndex(text, position, unicode);
      continue;
    }
    $append(parts, $substring(text, start, position));
    if (parts.length === limit) return parts;
    const count = $toLength(result.length);
    for (let group = 1; group < count; group++) {
      $append(parts, result[group]);
      if (parts.length === limit) return parts;
    }
    position = start = end;
  }
  $append(parts, $substring(text, start));
  return parts;
}
