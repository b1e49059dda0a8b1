// JSONata queries records. Every step of its evaluator is an async function.
// module: jsonata/jsonata.js
const ORDERS = 2000;
const jsonata = load("jsonata/jsonata.js");

const queries = [
  "orders[paid]{ region: $sum(items.(quantity * cents)) }",
  "orders[$count(items) > 2]^(>customer.name, id).{ 'id': id, 'to': $uppercase(customer.name) }",
  "$reduce(orders.items.quantity, function($sum, $next) { $sum + $next * 2 })",
  "$distinct(orders.items[cents > 4000].$substringBefore(product, '-'))",
];

async function main() {
  const data = { orders: sampleOrders(ORDERS) };
  for (const query of queries) print(digest(JSON.stringify(await jsonata(query).evaluate(data))));
}
main().catch((error) => print(error.message));
