// chess.js plays a game, listing the moves at each turn.
const { Chess } = require("chess.js");
const game = new Chess();
for (let turn = 0; turn < 200 && !game.isGameOver(); turn++) {
  const moves = game.moves();
  game.move(moves[(turn * 7) % moves.length]);
}
print(game.perft(3), game.fen());
