import { replaceSecrets, secretWords } from "@millrace/model";

export const hidden = "•••";

/** Hiding too much does no harm, so this goes beyond the names that are sure to be a secret's. */
const suspectWords = `(?!tokeni[sz])(?:${secretWords}|credential|signature)`;
const quoted = String.raw`'(?:[^'\n]|'')*'|"[^"\n]*"`;
/** As in SQL, scripts, JSON and connection strings. */
const assigned = new RegExp(
  String.raw`(${suspectWords}[\w-]{0,40}["']?(?:\s{0,9}(?:=>|[=:])\s{0,9}|\s{1,9}(?='))|[?&;](?:key|code)=)(${quoted}|(?:Bearer |Basic )?[^\s;&,'"()]+)`,
  "gi",
);
const bearer = /\b(Bearer )[\w.~+/=@-]{8,}/g;
const variable = /^['"]?\$\{\w+\}['"]?$/;

/** Text without the passwords, keys and tokens that can be told from the words around them. */
export function withoutCredentials(text: string): string {
  return replaceSecrets(text, (secret) => (variable.test(secret) ? secret : hidden))
    .replace(bearer, `$1${hidden}`)
    .replace(assigned, (whole, name: string, value: string) => {
      const quote = /^['"]/.exec(value)?.[0] ?? "";
      return variable.test(value) ? whole : `${name}${quote}${hidden}${quote}`;
    });
}

/** A URL without its login and its options, but for the name of a database. */
export function bareLocation(url: string): string {
  const database = /;database(?:Name)?=([^;]+)/i.exec(url)?.[1];
  const place = withoutCredentials(url)
    .trim()
    .replace(/(:\/\/)[^/]*@|(:thin:)[^@]*@/, "$1$2")
    .replace(/[?;].*/s, "");
  return database ? `${place}/${database}` : place;
}
