'use strict';
// Builds small WebAssembly modules for tests. Instructions and types are given as bytes.

const type = { i32: 0x7f, i64: 0x7e, f32: 0x7d, f64: 0x7c, v128: 0x7b, funcref: 0x70, externref: 0x6f };
const kind = { function: 0, table: 1, memory: 2, global: 3, tag: 4 };
const op = {
  unreachable: 0x00, block: 0x02, loop: 0x03, if: 0x04, throw: 0x08, end: 0x0b, br: 0x0c, brIf: 0x0d, call: 0x10,
  callIndirect: 0x11, drop: 0x1a, tryTable: 0x1f, localGet: 0x20, localSet: 0x21, localTee: 0x22, globalGet: 0x23,
  globalSet: 0x24, tableSet: 0x26, load: 0x28, store: 0x36, memoryGrow: 0x40, i32: 0x41, add: 0x6a, sub: 0x6b,
  divide: 0x6d, refFunc: 0xd2, void: 0x40,
};

const integer = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...integer(value >> 7)]);
const vector = (items) => [...integer(items.length), ...items.flat(Infinity)];
const sized = (bytes) => vector(bytes.flat(Infinity));
const name = (text) => vector([...Buffer.from(text)]);

// Functions and tags are { params, results }, and each gets a type of its own: imports first, then functions, then tags.
function assemble({ imports = [], functions = [], tables = [], memories = [], tags = [], globals = [], exports = {}, start, elements = [] }) {
  const types = [];
  const typeOf = ({ params = [], results = [] }) => types.push([0x60, vector(params), vector(results)]) - 1;
  const section = (id, items) => (items.length > 0 ? [id, sized(vector(items))] : []);
  const describe = (what, description) => (Array.isArray(description) ? description : [what === 'tag' ? 0 : [], typeOf(description)]);

  const sections = [
    section(2, imports.map(([from, field, what, description]) => [name(from), name(field), kind[what], describe(what, description)])),
    section(3, functions.map(typeOf)),
    section(4, tables),
    section(5, memories),
    section(13, tags.map((tag) => [0, typeOf(tag)])),
    section(6, globals),
    section(7, Object.entries(exports).map(([field, [what, index]]) => [name(field), kind[what], index])),
    start === undefined ? [] : [8, 1, start],
    section(9, elements),
    section(10, functions.map(({ body }) => sized([0, body, op.end]))),
  ];
  return Uint8Array.from([0, 0x61, 0x73, 0x6d, 1, 0, 0, 0, section(1, types), sections].flat(Infinity));
}

module.exports = { assemble, type, op, name, sized, vector };
