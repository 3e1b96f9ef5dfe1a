// Rendering Markdown: regular expressions and slices.
import { marked } from "marked";
let doc = "";
for (let i = 0; i < 40; i++) doc += `## Part ${i}

Some *emphasis*, **strong** text and a [link](http://example.test/${i}) with \`code\`.

- one
- two
  - nested ${i}

| a | b |
|---|---|
| ${i} | x |

> quote

`;
let n = 0;
for (let i = 0; i < 12; i++) n += marked.parse(doc).length;
console.log(n);
