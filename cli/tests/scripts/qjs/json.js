import * as std from "std";

const accepted = [
  "{a: 1, $_b2: [1, 2,], 'c': 'it\\'s', null: {},}", "/* one */ 1 // two", "\f\v[0x1F, 0o17, 0b11, -0x10, +1, .5, 1e3, -0]",
  "[NaN, -Infinity, +Infinity, true, null]", '"a\\\nb\\v\\u0041\\/"', '{"__proto__": 1}', "''",
];
const refused = ["", "5.", "017", "[,]", "[1 2]", "{1: 2}", "{a 1}", '"\\x41"', '"a\tb"', '"open', "undefined", "1 2", "- 1", "-true"];
const exactly = (_, value) => (typeof value === "number" ? `${Object.is(value, -0) ? "-" : ""}${value}` : value);
for (const text of [...accepted, ...refused]) {
  try {
    print(JSON.stringify(std.parseExtJSON(text), exactly));
  } catch (error) {
    print(error.name);
  }
}

const file = std.open("script.js", "w");
file.puts("6 * 7");
file.close();
print(__loadScript("script.js"));
for (const fail of [() => __loadScript("missing.js"), () => std.sprintf("%d")]) {
  try {
    fail();
  } catch (error) {
    print(error.name);
  }
}
