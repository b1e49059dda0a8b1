// semver sorts versions and matches ranges.
const semver = require("semver");
const versions = sampleOrders(1500).map(({ id, items: [item], paid }) => `${item.quantity}.${id % 20}.${item.cents}${paid ? "" : "-rc.1"}`);
print(digest(semver.sort(versions).join()));
for (const range of ["^3.2.0", "~5.1 || >=8", "2.x - 4.7"]) print(versions.filter((it) => semver.satisfies(it, range)).length);
