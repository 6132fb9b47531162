// A browser may refuse even to show its storage, so each use of it is only attempted.

export function attempt(action, otherwise) {
  try {
    return action();
  } catch {
    return otherwise;
  }
}
