// CSSTree parses a style sheet, checks its declarations against the grammar of CSS, and prints it.
// script: css-tree/dist/csstree.js
const ROUNDS = 4;

const rule = ({ id, region, tags, items }) => `
  @media (min-width: ${id * 4}px) {
    .${region} > .${tags[0]}:not([data-id="${id}"]), #${tags[1]} a:hover::after {
      margin: ${items.map((item) => item.quantity + "px").join(" ")};
      color: rgb(${items[0].cents % 256} 40 90 / 50%);
      width: calc(100% - ${items.length}em);
      display: ${id % 7 ? "flex" : region};
    }
  }`;
const sheet = sampleOrders(200).map(rule).join("\n");

let report;
for (let i = 0; i < ROUNDS; i++) {
  const tree = csstree.parse(sheet, { positions: true });
  const declarations = csstree.findAll(tree, (node) => node.type === "Declaration");
  const invalid = declarations.filter((node) => csstree.lexer.matchDeclaration(node).error);
  report = `${invalid.length} of ${declarations.length} ${digest(csstree.generate(tree))}`;
}
print(report);
