// Arithmetic on long decimal numbers.
import Decimal from "decimal.js";
Decimal.set({ precision: 40 });
let t = new Decimal(0);
for (let i = 1; i < 4e3; i++) t = t.plus(new Decimal(i).times("1.0725").div(7).sqrt());
console.log(t.toFixed(10));
