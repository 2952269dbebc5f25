import { useLayoutEffect, useState } from "preact/hooks";
import { messageOf } from "../format.js";

/** It has neither field while it is awaited. */
export interface Answer<T> {
  value?: T;
  error?: string;
}

/** The outcome of this promise, and never that of one before it. */
export function useAnswer<T>(promise: Promise<T>): Answer<T> {
  const [settled, setSettled] = useState<Answer<T> & { of?: Promise<T> }>({});
  // At once, because a view may be gone before a later effect, and its rejection then unhandled.
  useLayoutEffect(() => {
    let isWanted = true;
    void promise
      .then(
        (value) => ({ value }),
        (error: unknown) => ({ error: messageOf(error) }),
      )
      .then((outcome) => {
        if (isWanted) setSettled({ of: promise, ...outcome });
      });
    return () => {
      isWanted = false;
    };
  }, [promise]);
  return settled.of === promise ? settled : {};
}
