// Sucrase transforms a script.
const { transform } = require("sucrase");
print(digest(transform(sampleScript(250), { transforms: ["typescript", "imports"] }).code));
