// Prices an order by a shop's rules.
(order) => {
  const rates = { amber: 0.2, birch: 0.07 };
  let cents = 0;
  for (const { quantity, cents: each } of order.items) {
    cents += quantity * each * (quantity >= 5 ? 0.9 : 1);
  }
  const shipping = cents > 5000 || order.tags.includes("pickup") ? 0 : 499;
  const tax = Math.round(cents * (rates[order.region] ?? 0.1));
  const total = Math.round(cents) + shipping + tax;
  return { id: order.id, shipping, tax, total: (total / 100).toFixed(2) };
};
