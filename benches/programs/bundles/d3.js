// D3 groups orders, and lays out paths for them.
const { extent, rollups, sum } = require("d3-array");
const { scaleLinear } = require("d3-scale");
const { curveCatmullRom, line } = require("d3-shape");
const orders = sampleOrders(5000);
for (let round = 0; round < 5; round++) {
  const totals = rollups(orders, (group) => sum(group, (it) => it.items[0].cents), (it) => it.id >> round);
  const x = scaleLinear(extent(totals, (it) => it[0]), [0, 900]).nice();
  const y = scaleLinear(extent(totals, (it) => it[1]), [500, 0]);
  print(digest(line((it) => x(it[0]), (it) => y(it[1])).curve(curveCatmullRom)(totals)));
}
