// Preact renders components to a string.
const { h } = require("preact");
const { useMemo, useState } = require("preact/hooks");
const { render } = require("preact-render-to-string");
const Item = ({ product, quantity }) => h("li", { class: "item", style: { width: quantity } }, product, ": ", quantity);
function Order({ customer, note, items }) {
  const [isOpen] = useState(true);
  const total = useMemo(() => items.reduce((sum, item) => sum + item.cents, 0), [items]);
  return h("section", { title: note }, h("h2", null, customer.name), isOpen && items.map((it) => h(Item, it)), total);
}
const orders = sampleOrders(2000);
let page;
for (let round = 0; round < 5; round++) page = render(h("main", null, orders.map((order) => h(Order, order))));
print(digest(page));
