/** Runs a call into the rules with `Math.random` and the clock throwing, as they do on the server. */
export function sealed<Result>(call: () => Result): Result {
  const [random, RealDate] = [Math.random, Date];
  const noClock = () => {
    throw new Error("A game has no clock. Use a time control and `timeoutMove`.");
  };
  Math.random = () => {
    throw new Error("A game has no Math.random. Use the `random` that `setup` and `play` are given.");
  };
  globalThis.Date = new Proxy(RealDate, {
    apply: noClock,
    construct: (target, args) => (args.length > 0 ? (Reflect.construct(target, args) as Date) : noClock()),
    get: (target, key): unknown => (key === "now" ? noClock : Reflect.get(target, key)),
  });
  try {
    const result = call();
    if (result instanceof Promise) throw new TypeError("A game's functions cannot be async.");
    return result;
  } finally {
    Math.random = random;
    globalThis.Date = RealDate;
  }
}
