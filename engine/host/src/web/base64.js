// https://html.spec.whatwg.org/multipage/webappapis.html#atob
"use strict";

// Whole groups of three bytes, and of four letters.
const PART = 12 * 4096;

function argument(given) {
  idl.required(given, 1);
  return `${given[0]}`;
}

function convert(convertPart, text, fault) {
  let result = "";
  for (let start = 0; start < text.length; start += PART) {
    const part = convertPart(text.slice(start, start + PART));
    if (part === null) throw idl.domError("InvalidCharacterError", fault);
    result += part;
  }
  return result;
}

return {
  // https://infra.spec.whatwg.org/#forgiving-base64-decode
  atob(text) {
    text = argument(arguments).replace(/[\t\n\f\r ]+/g, "");
    if (text.length % 4 === 0 && text.endsWith("=")) text = text.slice(0, text.endsWith("==") ? -2 : -1);
    return convert(host.decodeBase64, text, "The string to be decoded is not correctly encoded.");
  },
  btoa(text) {
    return convert(host.encodeBase64, argument(arguments), "Invalid character");
  },
};
