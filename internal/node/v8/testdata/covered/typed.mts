interface Options {
  verbose?: boolean;
}

type Handler = (text: string) => void;

export function describe<T extends object>(
  value: T | null,
  options: Options = {},
): string {
  // A comment, which the compiler drops.
  if (options.verbose) {
    return JSON.stringify(value) as string;
  } else if (value === null) return 'nothing'

  const size = (value as { size?: number })?.size ?? (0 as number);
  return size > 0 ? `${size} items` : 'empty';
}

class Store<T> {
  private items: T[] = [];

  add(item: T): this {
    for (const known of this.items) {
      if (known === item) throw new Error('known');
    }
    try {
      this.items.push(item!);
    } catch (error: unknown) {
      console.log('é');
    }
    return this;
  }

  public clear(): void {
    this.items = [];
  }
}

const unused: Handler = async (text: string): Promise<void> => {
  console.log(text);
};

describe({});
describe(null);
new Store<number>().add(1).add(2);
