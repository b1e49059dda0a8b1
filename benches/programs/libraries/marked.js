// Marked renders a manual and release notes.
// module: marked/lib/marked.umd.js
// text: immutable/README.md
// text: handlebars/release-notes.md
const { marked } = load("marked/lib/marked.umd.js");

for (const source of Object.values(texts)) print(digest(marked.parse(source)));
