// highlight.js colours a script.
const hljs = require("highlight.js/lib/core");
hljs.registerLanguage("javascript", require("highlight.js/lib/languages/javascript"));
print(digest(hljs.highlight(sampleScript(250), { language: "javascript" }).value));
