// Every format, whole and streamed, with good, cut and foreign input.
const { Readable } = require('node:stream');
const { buffer } = require('node:stream/consumers');
const { promisify } = require('node:util');
const zlib = require('node:zlib');

const FORMATS = [
  ['Deflate', 'Inflate'],
  ['DeflateRaw', 'InflateRaw'],
  ['Gzip', 'Gunzip'],
  ['Gzip', 'Unzip'],
  ['BrotliCompress', 'BrotliDecompress'],
  ['ZstdCompress', 'ZstdDecompress'],
];
const text = Buffer.from(
  Array.from({ length: 9000 }, (_, i) => `line ${i % 311}\n`.repeat(9)).join(''),
);
const verb = (name) => name[0].toLowerCase() + name.slice(1);
const summary = (bytes) => `${bytes.length}/${zlib.crc32(bytes)}`;
const outcome = (action) =>
  Promise.try(action).then(summary, (error) => `${error.code} ${error.message}`);

function streamed(name, input, options) {
  const pieces = [];
  for (let at = 0; at < input.length; at += 997) pieces.push(input.subarray(at, at + 997));
  return buffer(Readable.from(pieces).pipe(new zlib[name](options)));
}

async function everyWay(label, name, input, options) {
  console.log(
    name,
    label,
    await outcome(() => zlib[`${verb(name)}Sync`](input, options)),
    await outcome(() => promisify(zlib[verb(name)])(input, options)),
    await outcome(() => streamed(name, input, options)),
  );
}

async function main() {
  for (const [packer, unpacker] of FORMATS) {
    const fast = { params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 4 } };
    const options = packer === 'BrotliCompress' ? fast : {};
    const pack = (input, more) => zlib[`${verb(packer)}Sync`](input, { ...options, ...more });
    const packed = pack(text);
    const dictionary = text.subarray(0, 500);
    await everyWay('whole', unpacker, packed);
    await everyWay('streamed', unpacker, await streamed(packer, text, options));
    await everyWay('empty', unpacker, pack(''));
    await everyWay('cut', unpacker, packed.subarray(0, -9));
    await everyWay('foreign', unpacker, text);
    await everyWay('twice', unpacker, Buffer.concat([packed, packed]));
    await everyWay('padded', unpacker, Buffer.concat([packed, Buffer.alloc(5)]));
    await everyWay('junk', unpacker, Buffer.concat([packed, text]), {
      rejectGarbageAfterEnd: true,
    });
    await everyWay('limited', unpacker, packed, { maxOutputLength: text.length - 1 });
    await everyWay('at the limit', unpacker, packed, { maxOutputLength: text.length });
    await everyWay('dictionary', unpacker, pack(text, { dictionary }), { dictionary });
  }
  for (const format of ['gzip', 'deflate', 'deflate-raw']) {
    const packed = new Blob([text]).stream().pipeThrough(new CompressionStream(format));
    console.log(format, summary(await buffer(packed.pipeThrough(new DecompressionStream(format)))));
  }
  console.log(JSON.stringify(Object.entries(zlib.constants).sort()));
}
main();
