// Constructing short-lived objects: a function, a class with a field, and a derived class.
const ROUNDS = 1200000;

function Point(x, y) {
  this.x = x;
  this.y = y;
}
class Segment {
  weight = 1;
  constructor(from, to) {
    this.from = from;
    this.to = to;
  }
}
class Arrow extends Segment {
  constructor(from, to, head) {
    super(from, to);
    this.head = head;
  }
}

function main() {
  let total = 0;
  for (let i = 0; i < ROUNDS; i++) {
    const segment = new Segment(new Point(i, 1), new Point(2, i));
    const arrow = new Arrow(segment.to, segment.from, i & 3);
    total = (total + arrow.to.x + arrow.from.x + arrow.head + segment.weight) | 0;
  }
  return total;
}
print(main());
