const v8 = require('node:v8');

const value = {
  map: new Map([[1, { when: new Date(0) }]]),
  buffer: Buffer.from('abc'),
  views: [new Float64Array([0.5]), new DataView(new ArrayBuffer(1)), new BigInt64Array([-1n])],
};
value.self = value;
const bytes = v8.serialize(value);
console.log(bytes.toString('hex'), v8.deserialize(bytes));

let refused = 0;
for (let length = 0; length < bytes.length; length++) {
  try {
    v8.deserialize(bytes.subarray(0, length));
  } catch {
    refused++;
  }
}
console.log('truncations refused', refused === bytes.length);

try {
  v8.serialize({ action() {} });
} catch (error) {
  console.log(`${error}`);
}

const serializer = new v8.Serializer();
const transferred = new ArrayBuffer(2);
serializer.writeHeader();
serializer.writeUint64(1, 2);
serializer.writeDouble(-0.25);
serializer.writeRawBytes(new Uint8Array([9, 8]));
serializer.transferArrayBuffer(4, transferred);
serializer.writeValue([transferred]);
const deserializer = new v8.Deserializer(serializer.releaseBuffer());
deserializer.readHeader();
console.log(deserializer.readUint64(), deserializer.readDouble(), deserializer.readRawBytes(2));
deserializer.transferArrayBuffer(4, transferred);
console.log(deserializer.readValue()[0] === transferred);
