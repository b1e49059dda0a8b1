const table = { name: "table" };
for (let id = 0; id < 1200; id++) table[id] = id;
for (let id = 0; id < 1198; id++) delete table[id];
assert.deepEqual(Object.entries(table), [["1198", 1198], ["1199", 1199], ["name", "table"]]);
table[5] = 5;
assert.equal(JSON.stringify(table), '{"5":5,"1198":1198,"1199":1199,"name":"table"}');
