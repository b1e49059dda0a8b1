// Lodash copies, compares, groups, sorts and formats records.
// module: lodash/lodash.js
const ROUNDS = 6;
const _ = load("lodash/lodash.js");

const orders = sampleOrders(1000);
const line = _.template("<%= id %>: <%- note %> (<%= tags.join() %>)");
let report;
for (let i = 0; i < ROUNDS; i++) {
  const copy = _.cloneDeep(orders);
  report = {
    same: _.isEqual(copy, orders),
    revenue: _(copy)
      .filter({ paid: true })
      .groupBy("region")
      .mapValues((group) => _.sumBy(_.flatMap(group, "items"), (item) => item.cents))
      .value(),
    ranking: _.map(_.orderBy(copy, ["customer.name", "id"], ["asc", "desc"]), "id"),
    names: _.uniq(copy.map((order) => _.camelCase(_.get(order, "customer.name")))),
    merged: _.merge({}, ...copy.map((order) => ({ [order.region]: _.omit(order, "items") }))),
    lines: copy.map((order) => line(order)),
  };
}
print(digest(JSON.stringify(report)));
