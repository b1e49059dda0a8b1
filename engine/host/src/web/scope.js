// https://html.spec.whatwg.org/multipage/system-state.html#the-navigator-object
"use strict";

class Navigator {
  constructor() { idl.illegalConstructor(); }
  get userAgent() { return host.userAgent; }
  get hardwareConcurrency() { return host.countCores(); }
}
idl.shape(Navigator);

return {
  navigator: Object.create(Navigator.prototype),
  reportError(error) {
    idl.required(arguments, 1);
    idl.report(error);
  },
};
