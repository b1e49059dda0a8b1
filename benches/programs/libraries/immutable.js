// Immutable.js builds, updates and queries persistent collections.
// module: immutable/dist/immutable.js
const ROUNDS = 4;
const Immutable = load("immutable/dist/immutable.js");

const plain = sampleOrders(1000);
let report;
for (let i = 0; i < ROUNDS; i++) {
  const orders = Immutable.fromJS(plain);
  const stock = orders
    .flatMap((order) => order.get("items"))
    .reduce(
      (counts, item) => counts.update(item.get("product"), 0, (n) => n + item.get("quantity")),
      Immutable.OrderedMap(),
    );
  const paid = orders.reduce((list, _, at) => list.setIn([at, "paid"], true), orders);
  const regions = paid.groupBy((order) => order.get("region")).map((group) => group.size);
  const customers = orders.map((order) => order.get("customer")).toSet();
  report = [stock.sort(), regions, customers.size, paid.equals(orders)];
}
print(digest(JSON.stringify(report)));
