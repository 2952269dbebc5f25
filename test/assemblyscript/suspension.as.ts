// Requests that the host suspends. The map holds what they use afterwards.

@external("host", "wait")
declare function wait(id: i32): i32;

class Session { total: i32 = 0; }

const sessions = new Map<i32, Session>();
let note = "";

export function open(id: i32): void { sessions.set(id, new Session()); }

export function request(id: i32): i32 {
  const session = sessions.get(id);
  // Garbage that only the frame holds, and that is freed if the frame is lost.
  const label = "request " + id.toString();
  note = label;
  note = "";
  const amount = wait(id);
  note = amount.toString().repeat(3);
  session.total += amount + note.length;
  return session.total;
}

let latest: Session | null = null;

// Only its frame holds the session. It allocates afterwards only if asked to.
export function requestAlone(allocates: bool): i32 {
  const session = new Session();
  latest = session;
  latest = null;
  session.total = wait(0);
  if (allocates) note = session.total.toString().repeat(3);
  return session.total;
}
