// Terser minifies a script.
const { minify_sync } = require("terser");
print(digest(minify_sync(sampleScript(60)).code));
