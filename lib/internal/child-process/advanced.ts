// `serialization: 'advanced'`. A tag before each host object says whether it is a view of bytes
// or something that can only go as a copy of its properties.
import v8 from '../../node/v8.ts';

const VIEW = 0;
const PROPERTIES = 1;

class MessageSerializer extends v8.DefaultSerializer {
  override _writeHostObject(object: Uint8Array): void {
    const isView: boolean = ArrayBuffer.isView(object);
    this.writeUint32(isView ? VIEW : PROPERTIES);
    if (isView) super._writeHostObject(object);
    else this.writeValue({ ...object });
  }
}

class MessageDeserializer extends v8.DefaultDeserializer {
  override _readHostObject() {
    return this.readUint32() === VIEW ? super._readHostObject() : (this.readValue() as never);
  }
}

export function serialize(message: unknown): Uint8Array {
  const serializer = new MessageSerializer();
  serializer.writeHeader();
  serializer.writeValue(message);
  return serializer.releaseBuffer();
}

export function deserialize(bytes: Uint8Array): unknown {
  const deserializer = new MessageDeserializer(bytes);
  deserializer.readHeader();
  return deserializer.readValue();
}
