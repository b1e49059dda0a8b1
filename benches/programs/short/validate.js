// Lists what is wrong with an order.
(order) => {
  const faults = [];
  const need = (holds, field) => holds || faults.push(`${field} is invalid`);
  need(/^[\w.+-]+@[\w-]+(\.\w+)+$/.test(order.customer.email), "email");
  need(order.customer.name.trim().split(/\s+/).length > 1, "name");
  need(!Number.isNaN(Date.parse(order.placed)), "placed");
  order.items.forEach((item, at) => need(item.quantity < 6, `items[${at}]`));
  return { valid: faults.length === 0, faults };
};
