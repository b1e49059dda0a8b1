// Prism colours a script.
const Prism = require("prismjs/components/prism-core");
globalThis.Prism = Prism;
require("prismjs/components/prism-clike");
require("prismjs/components/prism-javascript");
for (let round = 0; round < 8; round++) {
  print(digest(Prism.highlight(sampleScript(50 + round), Prism.languages.javascript, "javascript")));
}
