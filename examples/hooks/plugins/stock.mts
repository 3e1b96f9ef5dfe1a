export function beforeOrder(order: Host.OrderRef, tx: Host.TxRef): void {
  tx.add(`stock/${order.item}`, -order.count);
}
