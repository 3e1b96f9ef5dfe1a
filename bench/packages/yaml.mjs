// Writing and reading YAML.
import * as yaml from "js-yaml";
const d = { items: Array.from({ length: 200 }, (_, i) => ({ id: i, name: "n" + i, on: i % 2 === 0, tags: ["x", "y"], spec: { cpu: i / 4, image: "repo/app:" + i } })) };
let n = 0;
for (let i = 0; i < 8; i++) {
  const t = yaml.dump(d);
  n += yaml.load(t).items.length + t.length;
}
console.log(n);
