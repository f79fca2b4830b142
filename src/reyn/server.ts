import type { JsonObject } from '../json';
import type { Post } from './wire';

/** What slash commands need of the connection. Each call throws when it is refused. */
export interface Server {
  run(name: string, args: string): Promise<void>;
  request(body: Post): Promise<JsonObject>;
  /** Fetches a new snapshot. */
  refresh(): void;
  openArtifact(ref: string, name: string): Promise<void>;
}
