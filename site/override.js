// The one way in which the page changes Bokeh's and Panel's methods.

/** Replaces a method and returns the old one. Throws if there is none, as after an upgrade that renamed it. */
export function override(target, name, replacement) {
  const original = target[name];
  if (typeof original !== "function") throw new Error(`there is no method ${name} to override`);
  target[name] = replacement;
  return original;
}

/** The same for a property that is worked out when it is read. */
export function overrideGetter(target, name, get) {
  const original = Object.getOwnPropertyDescriptor(target, name)?.get;
  if (!original) throw new Error(`there is no getter ${name} to override`);
  Object.defineProperty(target, name, { get });
  return original;
}

/** The prototype of the view that draws a kind of model. */
export const viewOf = (model) => Bokeh.Models[model].prototype.default_view.prototype;
