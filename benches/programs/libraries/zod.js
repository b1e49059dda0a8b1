// Zod validates records, of which some are invalid.
// module: zod/v3
const ROUNDS = 10;
const { z } = load("zod/v3/index.cjs");

const Order = z.object({
  id: z.number().int().nonnegative(),
  customer: z.object({ name: z.string().min(3), email: z.string().email() }).strict(),
  region: z.string().transform((name) => name.toUpperCase()),
  paid: z.union([z.literal(true), z.literal(false)]),
  note: z.string().optional(),
  tags: z.tuple([z.string(), z.string()]).refine(([a, b]) => a !== b, "repeated tag"),
  items: z.array(
    z.object({ product: z.string().regex(/-\d+$/), quantity: z.number().max(8), cents: z.number() }),
  ),
});

const orders = sampleOrders(1000);
let results;
for (let i = 0; i < ROUNDS; i++) {
  results = orders.map((order) => Order.safeParse(order)).map((r) => r.data ?? r.error.issues);
}
print(digest(JSON.stringify(results)));
