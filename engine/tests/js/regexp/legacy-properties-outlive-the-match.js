const regexp = /(?<=a)(b+)(c)?/;
regexp.test(["x", "abb", "y"].join(""));
regexp.compile("y");
/q/.test("a miss changes nothing");
gc();
assert.deepEqual([RegExp.$1, RegExp.$2, RegExp.leftContext, RegExp.rightContext], ["bb", "", "xa", "y"]);

RegExp.input = "assigned";
assert.deepEqual([RegExp.$_, RegExp.lastMatch], ["assigned", "bb"]);
