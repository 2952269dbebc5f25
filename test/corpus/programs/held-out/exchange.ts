// An order book per symbol: limit orders match by price and time, and trades settle into accounts.
import { Rng, mix, mixLong, mixString } from "../workloads/util";

class Order {
  constructor(public id: i32, public trader: string, public isBuy: bool, public price: i32, public quantity: i32) {}
}
class Trade {
  constructor(public buyer: string, public seller: string, public price: i32, public quantity: i32) {}
}
class Level {
  orders: Order[] = [];
  constructor(public price: i32) {}
}
class Account {
  cash: i64 = 0;
  shares: Map<string, i32> = new Map();
  move(symbol: string, quantity: i32, price: i32): void {
    this.cash -= <i64>quantity * price;
    this.shares.set(symbol, (this.shares.has(symbol) ? this.shares.get(symbol) : 0) + quantity);
  }
}

// The best price is last.
class Side {
  levels: Level[] = [];
  constructor(private sign: i32) {}
  rest(order: Order): void {
    const levels = this.levels;
    let at = levels.length;
    while (at > 0 && (levels[at - 1].price - order.price) * this.sign > 0) at--;
    if (at == 0 || levels[at - 1].price != order.price) {
      const level = new Level(order.price);
      levels.push(level);
      for (let i = levels.length - 1; i > at; i--) levels[i] = levels[i - 1];
      levels[at++] = level;
    }
    levels[at - 1].orders.push(order);
  }
  match(order: Order): Trade[] {
    const trades: Trade[] = [];
    while (order.quantity > 0 && this.levels.length > 0) {
      const level = this.levels[this.levels.length - 1];
      if ((level.price - order.price) * this.sign < 0) break;
      const resting = level.orders[0], quantity = min(order.quantity, resting.quantity);
      const buyer = order.isBuy ? order : resting, seller = order.isBuy ? resting : order;
      trades.push(new Trade(buyer.trader, seller.trader, level.price, quantity));
      order.quantity -= quantity;
      resting.quantity -= quantity;
      if (resting.quantity == 0) level.orders.shift();
      if (level.orders.length == 0) this.levels.pop();
    }
    return trades;
  }
}

class Book {
  bids: Side = new Side(1);
  asks: Side = new Side(-1);
  submit(order: Order): Trade[] {
    const trades = (order.isBuy ? this.asks : this.bids).match(order);
    if (order.quantity > 0) (order.isBuy ? this.bids : this.asks).rest(order);
    return trades;
  }
}

export function run(n: i32): i32 {
  const rng = new Rng(203);
  const symbols = ["ORE", "GRAIN", "WOOL", "TIMBER", "CLAY"];
  const accounts = new Map<string, Account>();
  for (let i = 0; i < 40; i++) accounts.set(rng.word(4, 9), new Account());
  const traders = accounts.keys();
  let h = 0;
  for (let day = 0; day < n; day++) {
    const books = new Map<string, Book>();
    for (let i = 0; i < symbols.length; i++) books.set(symbols[i], new Book());
    for (let id = 0; id < 1000; id++) {
      const symbol = symbols[rng.int(symbols.length)], isBuy = rng.int(2) == 0;
      const order = new Order(id, traders[rng.int(traders.length)], isBuy, (isBuy ? 90 : 96) + rng.int(16), 1 + rng.int(50));
      const trades = books.get(symbol).submit(order);
      for (let i = 0; i < trades.length; i++) {
        const trade = trades[i];
        accounts.get(trade.buyer).move(symbol, trade.quantity, trade.price);
        accounts.get(trade.seller).move(symbol, -trade.quantity, trade.price);
        h = mix(h, trade.price);
      }
    }
    const ranking = accounts.values().sort((a: Account, b: Account): i32 => i32(a.cash < b.cash) - i32(a.cash > b.cash));
    h = mixString(mixLong(h, ranking[0].cash), `day ${day}: ${ranking[ranking.length - 1].cash}`);
  }
  return h;
}
