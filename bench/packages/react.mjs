// Rendering components to HTML.
import React from "react";
import { renderToString } from "./node_modules/react-dom/cjs/react-dom-server-legacy.browser.production.js";
const h = React.createElement;
const Row = ({ r }) => h("tr", { className: r.id % 2 ? "odd" : "even" }, h("td", null, r.id), h("td", null, h("a", { href: "/u/" + r.id }, r.name)), h("td", { style: { color: "red" } }, r.tags.map((t) => h("span", { key: t }, t))));
const rows = Array.from({ length: 100 }, (_, id) => ({ id, name: "user <" + id + ">", tags: ["a", "b", "c"] }));
let n = 0;
for (let i = 0; i < 60; i++) n += renderToString(h("table", null, h("tbody", null, rows.map((r) => h(Row, { key: r.id, r }))))).length;
console.log(n);
