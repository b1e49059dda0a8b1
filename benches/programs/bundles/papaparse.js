// Papa Parse writes and reads CSV.
const Papa = require("papaparse");
const rows = sampleOrders(5000).map(({ id, customer, paid, note }) => ({ id, ...customer, paid, note: note + ', "x"' }));
let parsed;
for (let round = 0; round < 5; round++) parsed = Papa.parse(Papa.unparse(rows), { header: true, dynamicTyping: true });
print(digest(JSON.stringify(parsed.data)));
