import type { MaybePromise } from './world.ts';

/** Goes on at once with a plain value, and later with a promise. */
export function andThen<T, R>(value: MaybePromise<T>, next: (value: T) => MaybePromise<R>): MaybePromise<R> {
  return value instanceof Promise ? value.then(next) : next(value);
}

/** Maps in order, and stays synchronous until `change` gives a promise. */
export function mapInOrder<T, R>(
  items: readonly T[],
  change: (item: T) => MaybePromise<R>,
): MaybePromise<R[]> {
  const results: R[] = [];
  const proceed = (): MaybePromise<R[]> => {
    while (results.length < items.length) {
      const result = change(items[results.length] as T);
      if (result instanceof Promise) {
        return result.then((value) => {
          results.push(value);
          return proceed();
        });
      }
      results.push(result);
    }
    return results;
  };
  return proceed();
}

export function recover<T>(attempt: () => MaybePromise<T>, handle: (error: unknown) => T): MaybePromise<T> {
  try {
    const result = attempt();
    return result instanceof Promise ? result.catch(handle) : result;
  } catch (error) {
    return handle(error);
  }
}
