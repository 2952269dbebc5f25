// The host answers `reenter` by calling `churn`, and `attempt` by calling `fail` and catching its abort.
export const host = {
  declarations: `
    @external("host", "log") declare function log(value: i32): void;
    @external("host", "reenter") declare function reenter(): void;
    @external("host", "attempt") declare function attempt(): void;
    export function fail(): void {
      let item = new Item(5);
      assert(weigh(chain(new Item(6), item)) == 0, "expected");
    }
    export function churn(): void {
      __collect();
      for (let i = 0; i < 6; i++) globalMaybe = chain(new Item(i), i & 1 ? globalMaybe : null);
    }`,
  statements: [
    "log($Int);",
    "reenter();",
    "if (($Int & 7) == 0) attempt();",
    "__collect();",
    `{ let $id = new Item($Int); __pin(changetype<usize>($id)); $id.next = new Item(3); reenter();
       __unpin(changetype<usize>($id)); $id.next = new Item(4); $block mix(weigh($id)); }`,
  ],
};
