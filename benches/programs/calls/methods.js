// Method calls: one receiver shape, three shapes, an inherited method, super and a getter.
const ROUNDS = 3000000;

class Shape {
  constructor(size) {
    this.size = size;
  }
  area() {
    return this.size * this.size;
  }
  grow(step) {
    this.size = (this.size + step) & 63;
    return this;
  }
  get edge() {
    return this.size + 1;
  }
}
class Strip extends Shape {
  area() {
    return this.size * 2;
  }
}
class Frame extends Shape {
  area() {
    return super.area() - 1;
  }
}

function main() {
  const square = new Shape(1);
  const shapes = [new Shape(2), new Strip(3), new Frame(4)];
  let total = 0;
  for (let i = 0; i < ROUNDS; i++) {
    const shape = shapes[i % 3];
    total = (total + square.grow(1).area() + shape.grow(3).area() + shape.edge) | 0;
  }
  return total;
}
print(main());
