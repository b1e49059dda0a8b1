// Sources that nest to a given depth, in each way that the parser or the compiler recurses.
const around = (before, middle, after = "") => (depth) => before.repeat(depth) + middle + after.repeat(depth);
const pattern = (nest, flags = "") => (depth) => `/${nest(depth)}/${flags}.test("a")`;

/** Each with a depth that must work. */
export const NESTINGS = {
  parentheses: [50, around("(", "a", ")")],
  arrays: [50, around("[", "a", "]")],
  objects: [50, around("a = { a: ", "a", "}")],
  calls: [50, around("a(", "a", ")")],
  templates: [50, around("`${", "a", "}`")],
  patterns: [50, (depth) => `if (!a) { let ${around("[", "b", "]")(depth)} = a }`],
  parameters: [20, around("(function (b = ", "a", ") {})")],
  blocks: [100, around("{ let b; ", "a", "}")],
  functions: [50, around("(function () { return ", "a", "})()")],
  declarations: [100, around("function b() { ", "a", "} b();")],
  arrows: [100, around("b => ", "a")],
  classes: [25, around("(class { m() { ", "a", "} })")],
  heritage: [25, (depth) => `(${around("class extends ", "Object", " {}")(depth)})`],
  loops: [60, around("for (const b of [1]) ", "a")],
  tries: [100, around("try { ", "a", "} finally { a }")],
  switches: [50, around("switch (a) { default: ", "a", "}")],
  ifs: [60, around("if (a) ", "a")],
  elseIfs: [350, around("if (!a) a; else ", "a")],
  prefixes: [100, around("!", "a")],
  assignments: [100, around("a = ", "a")],
  conditionals: [400, around("!a ? a : ", "a")],
  sums: [900, around("a + ", "a")],
  alternatives: [900, around("!a || ", "a")],
  links: [400, around("", "a", ".a")],
  methods: [200, around("", "a", ".a()")],
  optionalLinks: [200, around("", "a", "?.a")],
  groups: [300, pattern(around("(", "a|b", ")*"))],
  classSets: [300, pattern(around("[", "a", "]"), "v")],
};
