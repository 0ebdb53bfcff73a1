/** How many bytes the UTF-8 character that begins with `lead` has, going by its high bits. */
export function characterSize(lead: number): number {
  if (lead < 0xc0 || lead >= 0xf8) return 1;
  return lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
}

/** How many of the last bytes begin a character without finishing it. */
export function unfinishedUtf8(bytes: Uint8Array): number {
  for (let count = 1; count <= 3 && count <= bytes.length; count++) {
    const byte = bytes[bytes.length - count];
    if ((byte & 0xc0) !== 0x80) return characterSize(byte) > count ? count : 0;
  }
  return 0;
}
