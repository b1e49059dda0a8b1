// What every assembled program starts with.
if (typeof print === "undefined") globalThis.print = console.log;

var modules = {};
var texts = {};

// Runs an included CommonJS file once, and gives its exports.
// `standIns` gives what to use for the host's own modules.
function load(path, standIns) {
  var body = modules[path];
  if (body.module) return body.module.exports;
  var module = (body.module = { exports: {} });
  body.call(module.exports, module, module.exports, function (request) {
    if (request[0] !== ".") return standIns[request];
    var parts = path.split("/").slice(0, -1);
    request.split("/").forEach(function (part) {
      if (part === "..") parts.pop();
      else if (part !== ".") parts.push(part);
    });
    var target = parts.join("/");
    return load(target in modules ? target : target + ".js", standIns);
  });
  return module.exports;
}

// A short stand-in for a long result: its length and its FNV-1a hash.
function digest(text) {
  var hash = 0x811c9dc5;
  for (var i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return text.length + ":" + (hash >>> 0).toString(16);
}

// The same made-up orders every time.
function sampleOrders(count) {
  var words = "amber birch cedar delta ember fjord grove heath inlet juniper knoll larch".split(" ");
  var seed = 1;
  function below(limit) {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  }
  function word() {
    return words[below(words.length)];
  }
  var orders = [];
  for (var id = 0; id < count; id++) {
    var items = [];
    for (var left = 1 + below(4); left > 0; left--) {
      items.push({ product: word() + "-" + below(50), quantity: 1 + below(9), cents: below(9000) });
    }
    orders.push({
      id: id,
      customer: { name: word() + " " + word(), email: word() + below(99) + "@example.com" },
      region: word(),
      paid: below(3) > 0,
      note: "Leave at the <" + word() + "> gate: ask for " + word() + " & " + word(),
      tags: [word(), word()],
      items: items,
    });
  }
  return orders;
}

