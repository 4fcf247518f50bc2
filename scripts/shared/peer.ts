import { pathToFileURL } from 'node:url';
import { fromCaller } from './files.ts';

/** The part of Salesforce's SDK that is used here. It is not a dependency: the caller passes the path of a build. */
export interface Peer {
  parse(source: string): unknown;
  compileSource(source: string): { diagnostics: { severity: number; message: string }[] };
}

export function loadPeer(path: string): Promise<Peer> {
  return import(pathToFileURL(fromCaller(path)).href);
}

export function compilerErrors(peer: Peer, source: string): string[] {
  return peer
    .compileSource(source)
    .diagnostics.flatMap(({ severity, message }) => (severity === 1 ? message : []));
}
