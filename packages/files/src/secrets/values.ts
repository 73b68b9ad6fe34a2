// What a value itself says about whether it is a secret.

/** The passwords that databases, images and tutorials come with. */
const DEFAULT =
  /^(postgres(ql)?|(my|root|test|db)?[-_]?(secret[-_]?)?(passw[o0]rd|secret)\d{0,4}|change[-_]?(me|it|this)\w*|(minio)?admin\d*|undefined|required|optional|disabled|development|production|localhost|12345678\d*)$/i;

/** Text that only stands for a value: a reference, a mask, or a gap to fill in. */
const PLACEHOLDER =
  /^(\$[{(]|\$[A-Z_][A-Z_\d]*$|\$[a-z_][a-z_A-Z]*$|\{[{\w]*\}|\{\{|#\{|<|%[({s]|%\w+%$|\[|\*{3}|\.{3}|your[-_ ])|x{6}|X{6}|EXAMPLE/;

const PATH = /^(~|\.{0,2})\/[\w.@-]+[/.][\w.@/-]*$/;

/** Whether a value is no secret, whatever it is called. */
export function isHarmless(value: string): boolean {
  return (
    DEFAULT.test(value) || PLACEHOLDER.test(value) || (PATH.test(value) && !looksRandom(value))
  );
}

/** Whether a machine seems to have made up the value. In words, the case and the digits seldom change. */
export function looksRandom(value: string): boolean {
  const runs = value.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
  if (/^(?=.*\d)(?=.*[a-f])[\da-f-]{16,}$/i.test(value)) return true;
  return runs.length >= 4 && runs.join('').length < 3 * runs.length;
}
