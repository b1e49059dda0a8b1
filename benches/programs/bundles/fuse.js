// Fuse.js searches orders approximately.
const Fuse = require("fuse.js");
const fuse = new Fuse(sampleOrders(700), { keys: ["customer.name", "note"] });
for (const query of ["ambr", "junipper gate", "knol", "larch ember"]) print(fuse.search(query).length);
