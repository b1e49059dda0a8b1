// Ramda groups, sorts and sums orders with curried functions.
const R = require("ramda");
const total = R.pipe(R.prop("items"), R.map(R.converge(R.multiply, [R.prop("cents"), R.prop("quantity")])), R.sum);
const report = R.pipe(
  R.filter(R.prop("paid")),
  R.map((order) => R.assocPath(["customer", "total"], total(order), R.omit(["note"], order))),
  R.groupBy(R.prop("region")),
  R.map(R.pipe(R.sortBy(R.path(["customer", "total"])), R.pluck("tags"), R.uniq, R.length)),
);
const orders = sampleOrders(1500);
for (let round = 0; round < 3; round++) print(JSON.stringify(report(orders)));
