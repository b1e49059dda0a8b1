// RxJS pushes records through pipelines of operators.
// module: rxjs/dist/bundles/rxjs.umd.js
const ROUNDS = 80;
const rx = load("rxjs/dist/bundles/rxjs.umd.js");

const orders = sampleOrders(1000);
const totals = [];
const revenue = (region) =>
  region.pipe(
    rx.concatMap((order) => rx.from(order.items)),
    rx.map((item) => item.cents * item.quantity),
    rx.scan((sum, cents) => sum + cents, 0),
    rx.distinctUntilChanged(),
    rx.bufferCount(4),
    rx.switchMap((sums) => rx.of(...sums)),
    rx.last(),
    rx.map((sum) => `${region.key} ${sum}`),
  );
for (let i = 0; i < ROUNDS; i++) {
  rx.from(orders)
    .pipe(
      rx.filter((order) => order.paid),
      rx.groupBy((order) => order.region),
      rx.mergeMap(revenue),
    )
    .subscribe((total) => totals.push(total));
}
print(digest(totals.join()));
