/*
 * QuickJS asks whether to stop only between its own instructions, so one slow built-in outlasts any deadline.
 * This rewrites its WebAssembly so that every loop and every block copy burns fuel, and the machine traps when that runs out.
 * The limit then holds for all code, needs no thread, and falls in the same place on every computer.
 * The format: https://webassembly.github.io/spec/core/binary/
 */

const SECTION = { global: 6, export: 7, code: 10 };
const [LOOP, PREFIX, MEMORY_COPY, MEMORY_FILL] = [0x03, 0xfc, 10, 11];
const [GLOBAL_GET, GLOBAL_SET, CONST, SUB, SHIFT_RIGHT, LESS] = [0x23, 0x24, 0x41, 0x6b, 0x76, 0x48];
const TRAP_IF = [0x04, 0x40, 0x00, 0x0b];
const MUTABLE_I32 = [0x7f, 0x01, CONST];

/** The exports that are added. */
export interface Meter {
  fuel: WebAssembly.Global;
  /** The C stack's pointer, which a trap leaves where it was. */
  stack: WebAssembly.Global;
}

type Bytes = ArrayLike<number>;

function encode(value: number): number[] {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...encode(value >>> 7)];
}

const sizeOf = (parts: Bytes[]): number => parts.reduce((sum, { length }) => sum + length, 0);

/** How many variable-length numbers follow an opcode. */
function operandsOf(opcode: number): number {
  if (opcode === 0x11 || opcode === 0x1c || (opcode >= 0x28 && opcode <= 0x3e)) return 2;
  if (opcode >= 0x20 && opcode <= 0x26) return 1;
  if (opcode >= 0x3f && opcode <= 0x42) return 1;
  if (opcode > 0xd2) throw new Error(`The sandbox's engine has an unknown opcode, ${opcode}.`);
  return [0x02, 0x03, 0x04, 0x0c, 0x0d, 0x10, 0xd0, 0xd2].includes(opcode) ? 1 : 0;
}

export function addMeter(binary: Uint8Array): Uint8Array<ArrayBuffer> {
  const operands = Uint8Array.from({ length: 0xd3 }, (_, opcode) => operandsOf(opcode));
  let offset = 8;
  const readNumber = (): number => {
    let value = 0;
    for (let shift = 0, more = true; more; shift += 7) {
      const byte = binary[offset++] as number;
      value |= (byte & 0x7f) << shift;
      more = byte > 0x7f;
    }
    return value;
  };
  const skipNumbers = (count: number): void => {
    for (let left = count; left > 0; left--) readNumber();
  };

  let fuel = 0;
  const burn = (amount: number[]): number[] => [
    ...[GLOBAL_GET, fuel, ...amount, SUB, GLOBAL_SET, fuel],
    ...[GLOBAL_GET, fuel, CONST, 0, LESS, ...TRAP_IF],
  ];

  const meterFunctions = (count: number): Bytes[] => {
    const perRound = burn([CONST, 1]);
    // The length is on top of the stack. It is kept in a second global, and costs one for each 16 bytes.
    const length = [GLOBAL_GET, fuel + 1];
    const perBlock = [GLOBAL_SET, fuel + 1, ...burn([...length, CONST, 4, SHIFT_RIGHT]), ...length];
    return Array.from({ length: count }, () => {
      const end = readNumber() + offset;
      const parts: Bytes[] = [];
      let copied = offset;
      const insert = (at: number, code: number[]): void => {
        parts.push(binary.subarray(copied, at), code);
        copied = at;
      };
      skipNumbers(readNumber() * 2);
      while (offset < end) {
        const start = offset;
        const opcode = binary[offset++] as number;
        if (opcode === 0x0e) skipNumbers(readNumber() + 1);
        else if (opcode === 0x43 || opcode === 0x44) offset += opcode === 0x43 ? 4 : 8;
        else if (opcode === PREFIX) {
          const operation = readNumber();
          if (operation > MEMORY_FILL) operandsOf(opcode);
          skipNumbers([2, 1, 2, 1][operation - 8] ?? 0);
          if (operation === MEMORY_COPY || operation === MEMORY_FILL) insert(start, perBlock);
        } else skipNumbers(operands[opcode] ?? operandsOf(opcode));
        if (opcode === LOOP) insert(offset, perRound);
      }
      insert(end, []);
      return [encode(sizeOf(parts)), ...parts];
    }).flat();
  };

  const exported = (name: string, index: number): number[] => [
    name.length,
    ...new TextEncoder().encode(name),
    3,
    index,
  ];
  const parts: Bytes[] = [binary.subarray(0, offset)];
  while (offset < binary.length) {
    const id = binary[offset++] as number;
    const end = readNumber() + offset;
    let content: Bytes[] = [binary.subarray(offset, end)];
    if (id === SECTION.global) {
      // The module imports no globals, and its first is the stack pointer.
      fuel = readNumber();
      const full = [...MUTABLE_I32, 0xff, 0xff, 0xff, 0xff, 0x07, 0x0b];
      content = [encode(fuel + 2), binary.subarray(offset, end), full, full];
    } else if (id === SECTION.export) {
      content = [
        encode(readNumber() + 2),
        binary.subarray(offset, end),
        exported('fuel', fuel),
        exported('stack', 0),
      ];
    } else if (id === SECTION.code) {
      const count = readNumber();
      content = [encode(count), ...meterFunctions(count)];
    }
    parts.push([id, ...encode(sizeOf(content))], ...content);
    offset = end;
  }
  const result = new Uint8Array(sizeOf(parts));
  offset = 0;
  for (const part of parts) {
    result.set(part, offset);
    offset += part.length;
  }
  return result;
}
