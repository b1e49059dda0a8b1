// Babel's parser reads a script.
const { parse } = require("@babel/parser");
const source = sampleScript(400);
for (let round = 0; round < 1; round++) print(parse(source, { tokens: true }).tokens.length);
