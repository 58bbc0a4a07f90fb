// The signals that Python receives. Pyodide polls item 0 of this, which needs no shared memory.

const SIGALRM = 14;
const TICK_MS = 100;

/** Return a source of any interrupt from the page, and also of an alarm at every tick. */
export function withAlarms(interrupts) {
  let due = 0;
  let seen = 0;
  return {
    get 0() {
      if ((seen = interrupts?.[0])) return seen;
      if (Date.now() < due) return 0;
      due = Date.now() + TICK_MS;
      return SIGALRM;
    },
    set 0(value) {
      if (seen) interrupts[0] = value;
    },
  };
}
