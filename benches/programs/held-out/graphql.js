// GraphQL.js parses, validates and executes a query over records.
// module: graphql
const ROUNDS = 25;
const { buildSchema, graphqlSync } = load("graphql/index.js");

const schema = buildSchema(`
  type Customer { name: String! email: String }
  type Item { product: String! quantity: Int! cents: Int! }
  type Order { id: ID! customer: Customer! region: String! paid: Boolean! tags: [String!]! items: [Item!]! }
  type Query { orders(paid: Boolean, first: Int = 100): [Order!]! }
`);
const source = `
  query Report($withItems: Boolean!) {
    settled: orders(paid: true) { ...Summary }
    due: orders(paid: false, first: 50) { ...Summary tags }
  }
  fragment Summary on Order {
    id region customer { name email }
    items @include(if: $withItems) { product quantity cents }
  }`;

const orders = sampleOrders(300);
const rootValue = { orders: ({ paid, first }) => orders.filter((order) => order.paid === paid).slice(0, first) };
let result;
for (let i = 0; i < ROUNDS; i++) {
  result = graphqlSync({ schema, source, rootValue, variableValues: { withItems: true } });
}
if (result.errors) throw result.errors[0];
print(digest(JSON.stringify(result)));
