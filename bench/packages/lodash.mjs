// Grouping, sorting and cloning records.
import _ from "lodash";
const rows = _.range(2e3).map((i) => ({ id: i, g: "g" + i % 17, v: i * 7919 % 1e3, n: { a: [i, i + 1] } }));
let n = 0;
for (let i = 0; i < 6; i++) {
  n += _(rows).groupBy("g").mapValues((x) => _.sumBy(x, "v")).values().max();
  n += _.sortBy(_.cloneDeep(rows), ["g", "v"])[0].id;
  n += _.uniqBy(rows, "v").length;
}
console.log(n);
