// support: octane.js
// script: benchmark-octane/lib/octane/base.js
// script: benchmark-octane/lib/octane/box2d.js

// Box2D has no check of its own, so print where its bodies are after some steps.
(function () {
  var world = MakeNewWorld();
  for (var i = 0; i < 20; i++) world.Step(1 / 60, 10, 3);
  var heights = 0;
  for (var body = world.GetBodyList(); body; body = body.GetNext()) heights += body.GetPosition().y;
  print(heights.toFixed(2));
})();

runOctane([6]);
