const user = { list: [{}], make: () => ({}), größe: 1, 名前: 2 }, index = 0;
const tag = () => 1;

for (const [action, message] of [
  [() => user.save(), "user.save is not a function"],
  [() => user.list[index].open(), "user.list[index].open is not a function"],
  [() => user["list"][0](), "user.list[0] is not a function"],
  [() => user?.make().close(), "user?.make(...).close is not a function"],
  [() => (0, user.größe)(), "(0 , user.größe) is not a function"],
  [() => user.名前(), "user.名前 is not a function"],
  [() => "\0\x01"(), '"\0\x01" is not a function'],
  [() => tag`a${1}`(), "tag(...) is not a function"],
  [() => (index + 1.5)(), "(index + 1.5) is not a function"],
  [() => new user.make(), "user.make is not a constructor"],
  [() => [...user.größe], "user.größe is not iterable"],
  [() => { for (const item of user) ; }, "user is not iterable"],
  [() => { const { id } = user.none }, "Cannot destructure property 'id' of 'user.none' as it is undefined."],
  [() => eval("user.inEval()"), "user.inEval is not a function"],
]) {
  assert.throws(TypeError, action, message);
}

const long = assert.throws(TypeError, () => eval(`[${"user, ".repeat(1000)}]()`));
assert(long.message.length < 500 && long.message.endsWith("...] is not a function"), long.message);
