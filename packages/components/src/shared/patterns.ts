import { messageOf, UserError } from "@millrace/model";
import { RE2JS } from "re2js";

type Matcher = (text: string) => boolean;

/** Matches the whole text, in time that no pattern can make more than linear. */
export function regexMatcher(pattern: string, flags = 0): Matcher {
  try {
    const compiled = RE2JS.compile(pattern, flags);
    return (text) => compiled.matches(text);
  } catch (error) {
    throw new UserError(`"${pattern}" is not a regular expression: ${messageOf(error)}.`);
  }
}

/** SQL's LIKE, in which a backslash makes the next character stand for itself. */
export function likeMatcher(pattern: string, ignoreCase: boolean): Matcher {
  const wildcards: Record<string, string> = { "%": ".*", _: "." };
  const regex = pattern.replace(
    /\\(.)|./gs,
    (character, escaped) => wildcards[character] ?? RE2JS.quote(escaped ?? character),
  );
  return regexMatcher(regex, RE2JS.DOTALL | (ignoreCase ? RE2JS.CASE_INSENSITIVE : 0));
}
