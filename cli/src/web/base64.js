// https://html.spec.whatwg.org/multipage/webappapis.html#atob
"use strict";

function convert(convertText, given, fault) {
  if (given.length === 0) throw new TypeError("1 argument is required");
  const result = convertText(`${given[0]}`);
  if (result === null) throw new (load("DOMException"))(fault, "InvalidCharacterError");
  return result;
}

return {
  atob(text) {
    return convert(host.decodeBase64, arguments, "The string to be decoded is not correctly encoded.");
  },
  btoa(text) {
    return convert(host.encodeBase64, arguments, "Invalid character");
  },
};
