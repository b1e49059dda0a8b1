// The yaml package writes records and reads them back. Its lexer and parser are generators.
// module: yaml/dist
const ORDERS = 600;
const yaml = load("yaml/dist/index.js", { process: { env: {} }, buffer: {} });

const written = yaml.stringify(sampleOrders(ORDERS));
print(digest(written) + " " + digest(JSON.stringify(yaml.parse(written))));
