// The parts of JSON that call scripts.

// Makes the calls that a serializer asks for, starting with the one given, until it answers with itself.
function jsonRunCalls(serializer, callee, receiver, list) {
  let result = $apply(callee, receiver, list);
  while (result !== serializer) result = $jsonResume(serializer, result);
  return $jsonText(serializer);
}

// Goes on with a parser that has made way for a pause.
function jsonParseInParts(parser, reviver) {
  let result = parser;
  while (result === parser) result = $jsonParseMore(parser);
  return $isCallable(reviver) ? jsonReviveRoot(result, reviver) : result;
}

function jsonReviveRoot(node, reviver) {
  return jsonRevive({ "": node[0] }, "", node, reviver);
}

// A node is `[primitive, source]` or `[object, nodes]`, as parsed. The reviver may have changed the value since.
// https://tc39.es/ecma262/#sec-internalizejsonproperty
function jsonRevive(holder, key, node, reviver) {
  const value = holder[key];
  const parsed = node !== undefined && $sameValue(node[0], value) ? node[1] : undefined;
  if (!$isObject(value)) {
    return $call(reviver, holder, $toString(key), value, parsed === undefined ? {} : { source: parsed });
  }
  if ($isArray(value)) {
    const length = $toLength(value.length);
    const known = parsed === undefined ? 0 : parsed.length;
    for (let index = 0; index < length; index++) {
      $jsonStore(value, index, jsonRevive(value, index, index < known ? parsed[index] : undefined, reviver));
    }
  } else {
    const keys = $jsonKeys(value);
    for (let index = 0; index < keys.length; index++) {
      const name = keys[index];
      $jsonStore(value, name, jsonRevive(value, name, parsed?.[name], reviver));
    }
  }
  return $call(reviver, holder, $toString(key), value, {});
}
