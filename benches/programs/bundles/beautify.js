// js-beautify lays out a script.
const { js } = require("js-beautify/js");
print(digest(js(sampleScript(250))));
