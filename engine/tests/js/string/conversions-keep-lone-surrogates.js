assert.equal("é\ud800É\udc00".toUpperCase(), "É\ud800É\udc00");
assert.equal("ΑΣ\ud800Σ ΑΣΑ".toLowerCase(), "ας\ud800σ ασα");
assert.equal("e\u0301\ud800\u0301".normalize(), "é\ud800\u0301");
assert.equal("ÿµß".toUpperCase(), "ŸΜSS");
