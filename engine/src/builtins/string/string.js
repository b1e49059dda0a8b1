// The parts of String that call scripts.

function stringFromObject(object) {
  return $toString(object);
}

// https://tc39.es/ecma262/#sec-string.raw
function stringRaw(template, ...substitutions) {
  const literals = $toObject($toObject(template).raw);
  const count = $toLength(literals.length);
  let text = "";
  for (let index = 0; index < count; index++) {
    text += $toString(literals[index]);
    if (index + 1 < count && index < substitutions.length) text += $toString(substitutions[index]);
  }
  return text;
}

// Replaces the `count` matches that have been found, by a string or by a regular expression.
function stringReplaceByCallback(matches, count, replacer) {
  const replacements = [];
  for (let index = 0; index < count; index++) {
    $append(replacements, $toString($callReplacer(matches, index, replacer)));
  }
  return $joinReplacements(matches, replacements);
}
