// Prettier formats a script. It is minified modern code, with private members, Map and async.
// module: prettier/standalone.js
// module: prettier/plugins/babel.js
// module: prettier/plugins/estree.js
// text: yaml/dist/parse/parser.js
// text: yaml/dist/parse/lexer.js
const prettier = load("prettier/standalone.js");
const plugins = [load("prettier/plugins/babel.js"), load("prettier/plugins/estree.js")];

async function main() {
  for (const source of Object.values(texts)) {
    print(digest(await prettier.format(source, { parser: "babel", plugins })));
  }
}
main().catch((error) => print(error));
