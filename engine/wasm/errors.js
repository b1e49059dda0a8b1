/** A script threw, or has a syntax error. `name`, `message` and `stack` are those of the script's own error. */
export class ScriptError extends Error {
  /**
   * @param {string} name
   * @param {string} message
   * @param {string} stack
   */
  constructor(name, message, stack) {
    super(message);
    this.name = name || "ScriptError";
    this.stack = stack;
  }
}

/** A script passed a limit, and was stopped. The engine still works. */
export class LimitError extends Error {
  name = "LimitError";

  /**
   * @param {"memory" | "time" | "fuel"} limit
   * @param {string} message
   */
  constructor(limit, message) {
    super(message);
    this.limit = limit;
  }
}
