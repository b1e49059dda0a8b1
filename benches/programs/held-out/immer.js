// Immer updates frozen state through drafts, and replays the patches.
// module: immer/dist/cjs/immer.cjs.production.js
const ROUNDS = 2500;
const { applyPatches, enablePatches, produceWithPatches } = load("immer/dist/cjs/immer.cjs.production.js");

enablePatches();
let state = { orders: sampleOrders(100), totals: {}, recent: [] };
let replica = { orders: sampleOrders(100), totals: {}, recent: [] };
for (let i = 0; i < ROUNDS; i++) {
  const [next, patches] = produceWithPatches(state, (draft) => {
    const order = draft.orders[(i * 37) % draft.orders.length];
    order.paid = !order.paid;
    for (const item of order.items) item.quantity++;
    draft.totals[order.region] = (draft.totals[order.region] ?? 0) + order.items.length;
    if (draft.recent.push(order.id) > 5) draft.recent.shift();
  });
  state = next;
  replica = applyPatches(replica, patches);
}
print(digest(JSON.stringify([state, replica])));
