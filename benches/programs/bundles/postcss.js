// PostCSS parses, edits and prints a style sheet.
const parse = require("postcss/lib/parse");
const sheet = sampleStyles(2000);
const root = parse(sheet);
root.walkDecls("margin", (declaration) => declaration.cloneAfter({ prop: "padding" }));
root.walkRules((rule) => void (rule.selectors = rule.selectors.map((selector) => "body " + selector)));
print(digest(root.toString()));
