module.exports = () => require("./word.json");
