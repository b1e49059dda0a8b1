const refuses = (text, message) => assert.throws(SyntaxError, () => JSON.parse(text), message);
refuses("", "Unexpected end of JSON input");
refuses(undefined, '"undefined" is not valid JSON');
refuses("<html>", `Unexpected token '<', "<html>" is not valid JSON`);
refuses('{\n  "a": 1,\n}', "Expected double-quoted property name in JSON at position 12 (line 3 column 1)");
refuses("[1 2]", "Expected ',' or ']' after array element in JSON at position 3 (line 1 column 4)");
