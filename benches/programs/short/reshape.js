// Turns an order into another system's message.
({ customer, items, ...rest }) => {
  const byKind = new Map();
  for (const { product, quantity } of items) {
    const [kind] = product.split("-");
    byKind.set(kind, (byKind.get(kind) ?? 0) + quantity);
  }
  const lines = [...byKind].sort((a, b) => b[1] - a[1]);
  return {
    ...rest,
    to: `${customer.name.toUpperCase()} <${customer.email}>`,
    counts: Object.fromEntries(lines),
    summary: lines.map(([kind, n]) => `${n} ${kind}`).join(", "),
  };
};
