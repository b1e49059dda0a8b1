// KaTeX typesets formulas.
const katex = require("katex");
const formula = ({ id, items }) =>
  items.map((item) => `\\frac{\\sqrt{x_{${id}}^${item.quantity}}}{\\sum_{k=1}^{${item.cents}} \\alpha_k}`).join(" + ");
print(digest(sampleOrders(250).map((order) => katex.renderToString(formula(order))).join()));
