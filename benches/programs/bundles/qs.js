// qs writes and reads query strings.
const qs = require("qs");
print(digest(sampleOrders(1000).map((order) => JSON.stringify(qs.parse(qs.stringify(order)))).join()));
