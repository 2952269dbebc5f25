import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../format.js";

export interface Answer<T> {
  value?: T;
  error?: string;
  /** While it is, the other fields are those of the promise before. */
  isPending: boolean;
}

export function useAnswer<T>(promise: Promise<T>): Answer<T> {
  const [settled, setSettled] = useState<{ of?: Promise<T>; value?: T; error?: string }>({});
  useEffect(() => {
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
  return { ...settled, isPending: settled.of !== promise };
}
