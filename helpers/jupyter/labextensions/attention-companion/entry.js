// JupyterLab expects a container made by webpack. These lines stand in for one, so that the plugin is
// plain ES modules with no build. They are outside a "static" folder, which browsers would cache for good.

(window._JUPYTERLAB ??= {})["attention-companion"] = {
  init(shared) {
    this.load = async (name) => (await Object.values(shared[name])[0].get())();
  },
  async get(path) {
    const { plugin } = await import(path);
    return () => plugin;
  },
};
