// Many small async functions behind a limiter.
import pLimit from "p-limit";
const limit = pLimit(8);
const load = async (id) => ({ id, parts: await Promise.all([1, 2, 3].map(async (k) => id * k)) });
Promise.all(Array.from({ length: 2e4 }, (_, id) => limit(() => load(id)).then((row) => row.parts[2]))).then((all) => console.log(all.reduce((a, b) => a + b)));
