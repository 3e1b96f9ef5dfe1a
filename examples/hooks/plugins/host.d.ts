declare namespace Host {
  interface OrderRef {
    item: string;
    count: number;
    cents: number;
  }
  interface TxRef {
    add(arg1: string, arg2: number): number;
  }
}

declare module "shop" {
  const _customer: () => Promise<string>;
  export { _customer as customer };
}
