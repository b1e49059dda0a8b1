// Ajv compiles a schema to code, which validates orders.
const Ajv = require("ajv");
const text = { type: "string", minLength: 1, maxLength: 200 };
const record = (properties) => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});
const item = record({ product: text, quantity: { type: "integer", maximum: 8 }, cents: { type: "number" } });
const schema = () =>
  record({
    id: { type: "integer", minimum: 0 },
    customer: record({ name: text, email: { type: "string", pattern: "^\\w+@[a-z.]+$" } }),
    region: { enum: ["amber", "birch", "cedar", "delta", "ember", "fjord"] },
    paid: { type: "boolean" },
    note: text,
    tags: { type: "array", items: text, uniqueItems: true },
    items: { type: "array", items: item },
  });

const orders = sampleOrders(2000);
let errors = 0;
for (let round = 0; round < 12; round++) {
  const validate = new Ajv({ allErrors: true }).compile(schema());
  for (const order of orders) if (!validate(order)) errors += validate.errors.length;
}
print(errors);
