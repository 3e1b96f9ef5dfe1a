import { customer } from 'shop';

export async function beforeOrder(order: Host.OrderRef, tx: Host.TxRef): Promise<void> {
  if (order.count >= 10) order.cents = Math.round(order.cents * 0.9);
  tx.add(`points/${await customer()}`, Math.floor(order.cents / 100));
}
