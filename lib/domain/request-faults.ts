/** The injected faults that make a whole request to the model fail, and so belong to no tool. */
export const REQUEST_FAULTS: readonly string[] = ["model-429", "model-500", "cut-stream"];
