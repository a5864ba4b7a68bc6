import fc from "fast-check";
import { marked } from "marked";
import { expect, test } from "vitest";
import { codeBlock, codeSpan, sentence } from "./markdown-text";

const PIECES =
  "`,```,~~~,\n, , ,\\,*,_,<b>,<!--,[a](b),![,@team,#1,www.a.com,http://a.b,|,&lt;,a,.,$".split(
    ",",
  );
const texts = fc.array(fc.constantFrom(...PIECES), { maxLength: 12 }).map((all) => all.join(""));

test("any text stays text", () => {
  fc.assert(
    fc.property(texts, (text) => {
      const tagsIn = (markdown) => marked(markdown).match(/<\/?(?!code|p>|\/)[^>]*>/g) ?? [];
      expect(tagsIn(`Some ${sentence(text)} and ${codeSpan(`a${text}`)}`)).toEqual([]);
      expect(tagsIn(codeBlock(text))).toEqual(["<pre>", "</pre>"]);
      expect(marked(`Some ${sentence(text)}`).replace(/<code>.*?<\/code>/g, "")).not.toMatch(
        /@|#1/,
      );
    }),
    { seed: 1, numRuns: 1_000 },
  );
});
