// Asks helpers/jupyter/server_extension.py.

import { ServerConnection } from "./jupyterlab.js";

export async function ask(method, path, body) {
  const settings = ServerConnection.makeSettings(), address = `${settings.baseUrl}attention/${path}`;
  const response = await ServerConnection.makeRequest(address, { method, body: JSON.stringify(body) }, settings);
  if (!response.ok) throw await ServerConnection.ResponseError.create(response);
  return response.json();
}
