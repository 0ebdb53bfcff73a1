// prelink.mjs IN OUT: copies a shared library with its references to its own functions resolved,
// as if it had been linked with -Bsymbolic-functions. The loader otherwise looks up each of
// libnode.so's 14,000 by name at every start, which is a fifth of a short run.
import fs from 'node:fs';

const SHT_RELA = 4;
const STT_FUNC = 2;
const ENTRY_SIZE = 24;
/** By machine: the relocations that store a symbol's address, and the one that needs no symbol. */
const RELOCATIONS = {
  62: { symbolic: [1, 6], relative: 8 },
  183: { symbolic: [257, 1025], relative: 1027 },
};

const [input, output] = process.argv.slice(2);
const elf = fs.readFileSync(input);
const { symbolic, relative } = RELOCATIONS[elf.readUInt16LE(0x12)];
/** @param {number} at */
const word = (at) => Number(elf.readBigUInt64LE(at));

const sections = Array.from({ length: elf.readUInt16LE(0x3c) }, (_, index) => {
  const at = word(0x28) + index * elf.readUInt16LE(0x3a);
  const [type, link] = [elf.readUInt32LE(at + 4), elf.readUInt32LE(at + 40)];
  return { type, link, offset: word(at + 24), size: word(at + 32) };
});

for (const { offset, size, link } of sections.filter(({ type }) => type === SHT_RELA)) {
  for (let at = offset; at < offset + size; at += ENTRY_SIZE) {
    if (!symbolic.includes(elf.readUInt32LE(at + 8))) continue;
    const symbol = sections[link].offset + elf.readUInt32LE(at + 12) * ENTRY_SIZE;
    const isOwnFunction =
      (elf[symbol + 4] & 0xf) === STT_FUNC && elf.readUInt16LE(symbol + 6) !== 0;
    if (!isOwnFunction) continue;
    elf.writeBigUInt64LE(BigInt(relative), at + 8);
    elf.writeBigInt64LE(elf.readBigInt64LE(at + 16) + elf.readBigInt64LE(symbol + 8), at + 16);
  }
}
fs.writeFileSync(`${output}.part`, elf, { mode: 0o755 });
fs.renameSync(`${output}.part`, output);
