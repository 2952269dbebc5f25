import { attempts } from "../state/inspection.js";
import { Empty } from "./Empty.js";

/** Stands where a function's code was not printed. */
export const Failure = ({ message }: { message: string }) => (
  <Empty>
    {message}
    <button onClick={() => attempts.value++}>Try again</button>
  </Empty>
);
