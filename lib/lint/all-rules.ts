import type { Rule } from "./rule";
import { nameCase } from "./rules/name-case";
import { nameContained } from "./rules/name-contained";
import { nameConvention } from "./rules/name-convention";
import { nameDuplicate } from "./rules/name-duplicate";
import { nameGeneric } from "./rules/name-generic";
import { namePlural } from "./rules/name-plural";
import { nameSynonyms } from "./rules/name-synonyms";
import { nameTypo } from "./rules/name-typo";
import { nameWordOrder } from "./rules/name-word-order";

export const RULES: Rule[] = [
  nameCase,
  nameContained,
  nameConvention,
  nameDuplicate,
  nameGeneric,
  namePlural,
  nameSynonyms,
  nameTypo,
  nameWordOrder,
];
