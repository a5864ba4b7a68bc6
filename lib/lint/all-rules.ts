import type { LintRule } from "./rule";
import { descriptionBoast } from "./rules/description-boast";
import { descriptionDuplicate } from "./rules/description-duplicate";
import { descriptionLength } from "./rules/description-length";
import { descriptionMissing } from "./rules/description-missing";
import { descriptionNoGuidance } from "./rules/description-no-guidance";
import { descriptionOverlap } from "./rules/description-overlap";
import { descriptionRepeatsName } from "./rules/description-repeats-name";
import { descriptionUnknownName } from "./rules/description-unknown-name";
import { descriptionVague } from "./rules/description-vague";
import { handlerKey } from "./rules/handler-key";
import { nameCase } from "./rules/name-case";
import { nameContained } from "./rules/name-contained";
import { nameConvention } from "./rules/name-convention";
import { nameDuplicate } from "./rules/name-duplicate";
import { nameGeneric } from "./rules/name-generic";
import { namePlural } from "./rules/name-plural";
import { nameRefused } from "./rules/name-refused";
import { nameSynonyms } from "./rules/name-synonyms";
import { nameTypo } from "./rules/name-typo";
import { nameWordOrder } from "./rules/name-word-order";
import { parameterProseChoices } from "./rules/parameter-prose-choices";
import { parameterStringOrArray } from "./rules/parameter-string-or-array";
import { parameterTwoNames } from "./rules/parameter-two-names";
import { parameterUndescribed } from "./rules/parameter-undescribed";
import { parameterUntyped } from "./rules/parameter-untyped";
import { providerRefuses } from "./rules/provider-refuses";
import { retryLeftToModel } from "./rules/retry-left-to-model";
import { schemaArrayItems } from "./rules/schema-array-items";
import { schemaLostConstraint } from "./rules/schema-lost-constraint";
import { schemaOpenObject } from "./rules/schema-open-object";
import { schemaRefinement } from "./rules/schema-refinement";
import { schemaRootUnion } from "./rules/schema-root-union";
import { schemaTuple } from "./rules/schema-tuple";
import { schemaUndefinedRequired } from "./rules/schema-undefined-required";
import { scopeGroup } from "./rules/scope-group";
import { tokenBudget } from "./rules/token-budget";
import { tooManyTools } from "./rules/too-many-tools";

export const RULES: LintRule[] = [
  nameCase,
  nameContained,
  nameConvention,
  nameDuplicate,
  nameGeneric,
  namePlural,
  nameRefused,
  nameSynonyms,
  nameTypo,
  nameWordOrder,
  descriptionBoast,
  descriptionDuplicate,
  descriptionLength,
  descriptionMissing,
  descriptionNoGuidance,
  descriptionOverlap,
  descriptionRepeatsName,
  descriptionUnknownName,
  descriptionVague,
  parameterProseChoices,
  parameterStringOrArray,
  parameterTwoNames,
  parameterUndescribed,
  parameterUntyped,
  schemaArrayItems,
  schemaLostConstraint,
  schemaOpenObject,
  schemaRefinement,
  schemaRootUnion,
  schemaTuple,
  schemaUndefinedRequired,
  handlerKey,
  providerRefuses,
  retryLeftToModel,
  scopeGroup,
  tokenBudget,
  tooManyTools,
];
