// Stands between the page and the server, and can act a server that is stopped, slow or still refining.

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

export const relay = {
  isDown: false,
  /** While it is set, the map goes back and forth between two layouts. */
  isRefining: false,
  /** Requests whose address has the text wait for the promise. */
  held: undefined as { text: string; until: Promise<void> } | undefined,

  /** Holds some requests, until the function that it returns is called. */
  hold(text: string): () => void {
    const { promise, resolve } = Promise.withResolvers<void>();
    relay.held = { text, until: promise };
    return resolve;
  },
};

let frames = 0;

const server = createServer(async (request, response) => {
  const path = request.url ?? "";
  if (relay.isDown) return request.socket.destroy();
  if (relay.held && path.includes(relay.held.text)) await relay.held.until;
  const isFrame = relay.isRefining && path.startsWith("/api/map?");
  const answer = await fetch(process.env.WORDLOOM_ADDRESS + path + (isFrame && frames++ % 2 ? "&method=pca" : ""));
  const headers = [...answer.headers].filter(([name]) => name.startsWith("content-") && name !== "content-length");
  const body = isFrame ? JSON.stringify({ ...(await answer.json()), done: 0.5 }) : await answer.bytes();
  response.writeHead(answer.status, headers).end(body);
}).listen(0, "127.0.0.1");
server.unref();
await once(server, "listening");

export const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
