// Deletes properties of a small object.
const ROUNDS = 600000;

function main() {
  let total = 0;
  for (let i = 0; i < ROUNDS; i++) {
    const user = { id: i, name: "a", password: "b", token: "c", age: 3 };
    delete user.password;
    delete user.token;
    total += user.age + ("token" in user);
  }
  return total;
}
print(main());
