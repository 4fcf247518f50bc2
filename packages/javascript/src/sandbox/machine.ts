import variant from '@jitl/quickjs-singlefile-browser-release-sync';
import { newQuickJSWASMModuleFromVariant, newVariant, type QuickJSWASMModule } from 'quickjs-emscripten-core';
import { addMeter, type Meter } from './meter.ts';

const PAGE = 65_536;
const MEMORY_PAGES = { initial: 256, maximum: 1024 };
/** The engine's static data lies below this, and its heap above the stack. */
const STATIC_BYTES = 4 * PAGE;
/** Where `struct tm` keeps the zone's offset. */
const ZONE_OFFSET_FIELD = 36;

export interface Machine {
  engine: QuickJSWASMModule;
  fuel: WebAssembly.Global;
  /** Gives a function that puts the whole machine back as it is now, also after a trap. */
  snapshot(): () => void;
}

/** The engine learns the time zone through one import. Ours always answers UTC. */
function keepInUtc(imports: WebAssembly.ModuleImports, memory: WebAssembly.Memory): void {
  for (const [name, value] of Object.entries(imports)) {
    if (
      typeof value !== 'function' ||
      !/getTimezoneOffset/.test(String(value)) ||
      !/getSeconds/.test(String(value))
    )
      continue;
    imports[name] = (...args: number[]) =>
      new DataView(memory.buffer).setInt32((args.at(-1) ?? 0) + ZONE_OFFSET_FIELD, 0);
  }
}

export async function startMachine(): Promise<Machine> {
  const memory = new WebAssembly.Memory(MEMORY_PAGES);
  let meter: Meter | undefined;

  // This build embeds its binary and shows it to nothing but `instantiate`. Only the call that brings our memory is changed.
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = (async (binary: Uint8Array<ArrayBuffer>, imports?: WebAssembly.Imports) => {
    const own = Object.values(imports ?? {}).find((group) => Object.values(group).includes(memory));
    if (!own) return instantiate(binary, imports);
    keepInUtc(own, memory);
    const made = await instantiate(addMeter(binary), imports);
    meter = made.instance.exports as unknown as Meter;
    return made;
  }) as typeof instantiate;
  let engine: QuickJSWASMModule;
  try {
    engine = await newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmMemory: memory }));
  } finally {
    WebAssembly.instantiate = instantiate;
  }
  if (!meter) throw new Error('The sandbox could not be given its limits.');
  const { fuel, stack } = meter;

  return {
    engine,
    fuel,
    snapshot() {
      const top: number = stack.value;
      const words = new Uint32Array(memory.buffer);
      let used = top / 4;
      // The heap ends where a megabyte of nothing starts.
      for (let index = used; index < used + 4 * PAGE; index++) if (words[index]) used = index + 1;
      const [statics, heap] = [words.slice(0, STATIC_BYTES / 4), words.slice(top / 4, used + 64)];
      return () => {
        const now = new Uint32Array(memory.buffer);
        now.set(statics);
        now.set(heap, top / 4);
        stack.value = top;
      };
    },
  };
}
