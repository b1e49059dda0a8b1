// MobX recomputes totals as observable orders change.
const { autorun, computed, observable, runInAction } = require("mobx");
const orders = observable(sampleOrders(500));
const totals = orders.map((order) => computed(() => order.items.reduce((sum, it) => sum + it.cents * it.quantity, 0)));
let sum;
autorun(() => (sum = totals.reduce((all, total) => all + total.get(), 0)));
for (let i = 0; i < 500; i++) runInAction(() => orders[i].items.push({ product: "x", quantity: 2, cents: i }));
print(sum);
