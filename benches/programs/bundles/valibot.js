// Valibot validates orders.
const v = require("valibot");
const text = v.pipe(v.string(), v.trim(), v.minLength(1));
const schema = v.object({
  id: v.pipe(v.number(), v.integer()),
  customer: v.object({ name: text, email: v.pipe(text, v.email()) }),
  paid: v.union([v.literal(true), v.null()]),
  tags: v.array(text),
  items: v.array(v.object({ product: text, quantity: v.pipe(v.number(), v.maxValue(8)) })),
});
const orders = sampleOrders(2000);
for (let round = 0; round < 8; round++) print(orders.filter((order) => v.safeParse(schema, order).success).length);
