// Parsing JavaScript.
import { parse } from "acorn";
let s = "";
for (let i = 0; i < 200; i++) s += `function f${i}(a,{b,c=1},...r){ for(let i=0;i<a.length;i++){ if(a[i]>b&&c!==${i}) r.push({i,v:a[i]*2}); else continue } return r.map(x=>x.v+"s${i}") }\n`;
let n = 0;
for (let i = 0; i < 10; i++) n += parse(s, { ecmaVersion: 2022, locations: true }).body.length;
console.log(n);
