// Runs CommonJS files. This much is a script, so that a program can pause, and be saved, inside `require`.
"use strict";

const { apply, defineProperty } = Reflect;
const { isArray } = Array;
// The `module` of each file that has begun to run, by its name.
const cache = {};
// The program's own `module`, if it is CommonJS.
let main;

function hide(object, key, value) {
  defineProperty(object, key, { __proto__: null, value, writable: true, configurable: true });
}

// Gives the file's `module.exports`. It runs unless it is in the cache.
// `parent` is the `module` that has required it, `null` for the program itself, or `undefined`.
// `contents` is what `host.read` gives, if the caller has that already.
function require(name, parent, contents) {
  if (cache[name] != null && parent !== null) return cache[name].exports;
  contents ??= host.read(name);
  const module = (cache[name] = host.newModule(name, parent));
  if (parent === null) (main = module).id = ".";
  let hasFailed = true;
  try {
    if (typeof contents === "function") {
      hide(module, "require", newRequire(name, module));
      apply(contents, module.exports, [module.exports, module.require, module, module.filename, module.path]);
    } else {
      module.exports = contents ? contents[0] : host.requireModule(name);
    }
    hasFailed = false;
  } finally {
    if (hasFailed) delete cache[name];
  }
  module.loaded = true;
  if (isArray(parent?.children)) parent.children[parent.children.length] = module;
  return module.exports;
}
const load = require;

// The `require` of the file called `referrer`, whose `module` is `parent`.
function newRequire(referrer, parent) {
  const resolve = (specifier) => host.resolve(referrer, specifier);
  const require = (specifier) => {
    const name = host.resolve(referrer, specifier);
    // This is a tail call, so a trace has one line for each `require`.
    return host.ownModule(name) ?? load(name, parent);
  };
  require.resolve = resolve;
  hide(require, "cache", cache);
  hide(require, "main", main);
  return require;
}

// What runs a file that is imported, and gives the exports that are `wanted`.
const newImport = (name, body, declared) => (wanted) => host.pick(load(name, undefined, body), wanted, declared, name);

return { __proto__: null, load, newImport, newRequire };
