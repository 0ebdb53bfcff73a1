// prelink.mjs IN OUT: copies a shared library with its references to its own functions and data
// resolved, much as -Bsymbolic would have. The loader otherwise looks each of them up by name at every
// start, which is a fifth of a short run.
import fs from 'node:fs';

const [SHT_RELA, SHT_DYNSYM] = [4, 11];
const STT_FUNC = 2;
const ENTRY_SIZE = 24;
/** By machine: the relocations that store a symbol's address, and the one that needs no symbol. */
const RELOCATIONS = {
  62: { symbolic: [1, 6], relative: 8 },
  183: { symbolic: [257, 1025], relative: 1027 },
};
/** A program or a sanitizer may replace these, and then the library must follow. */
const ALLOCATORS = /^_Z(nw|na|dl|da)/;
/** Node's data and V8's vtables. A program may hold its own copy of any other data. */
const UNSHARED_DATA = /^_Z(Z|GVZ|TV)?NK?4node|^_ZTVN(2v8|5cppgc|12v8_inspector)/;

const [input, output] = process.argv.slice(2);
const bytes = fs.readFileSync(input);
/** @param {number} at */
const word = (at) => Number(bytes.readBigUInt64LE(at));
const sections = Array.from({ length: bytes.readUInt16LE(0x3c) }, (_, index) => {
  const at = word(0x28) + index * bytes.readUInt16LE(0x3a);
  const [type, link] = [bytes.readUInt32LE(at + 4), bytes.readUInt32LE(at + 40)];
  return { type, link, offset: word(at + 24), size: word(at + 32) };
});
const table = sections.find(({ type }) => type === SHT_DYNSYM);
const strings = sections[table.link].offset;
/** @param {number} at */
const text = (at) => bytes.toString('latin1', strings + at, bytes.indexOf(0, strings + at));
const symbols = Array.from({ length: table.size / ENTRY_SIZE }, (_, index) => {
  const at = table.offset + index * ENTRY_SIZE;
  return {
    name: text(bytes.readUInt32LE(at)),
    isFunction: (bytes[at + 4] & 0xf) === STT_FUNC,
    isOwn: bytes.readUInt16LE(at + 6) !== 0,
    address: bytes.readBigInt64LE(at + 8),
  };
});

const { symbolic, relative } = RELOCATIONS[bytes.readUInt16LE(0x12)];
for (const { offset, size } of sections.filter(({ type }) => type === SHT_RELA)) {
  for (let at = offset; at < offset + size; at += ENTRY_SIZE) {
    if (!symbolic.includes(bytes.readUInt32LE(at + 8))) continue;
    const { name, isFunction, isOwn, address } = symbols[bytes.readUInt32LE(at + 12)];
    if (isOwn && (isFunction ? !ALLOCATORS.test(name) : UNSHARED_DATA.test(name))) {
      bytes.writeBigUInt64LE(BigInt(relative), at + 8);
      bytes.writeBigInt64LE(bytes.readBigInt64LE(at + 16) + address, at + 16);
    }
  }
}

// The kernel caches a file in blocks as large as its writes, and maps each block whole when a byte
// of it is touched. One write would add 12 MB to the resident size of every run.
const PIECE = 64 * 1024;
const file = fs.openSync(`${output}.part`, 'w', 0o755);
for (let at = 0; at < bytes.length; at += PIECE)
  fs.writeFileSync(file, bytes.subarray(at, at + PIECE));
fs.closeSync(file);
fs.renameSync(`${output}.part`, output);
