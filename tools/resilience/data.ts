// A made-up shop whose services fail in the ways that real ones do.

export const products = new Map([
  ["SKU-1", { name: "Desk lamp", price: 39, inStock: 14 }],
  ["SKU-2", { name: "Office chair", price: 249, inStock: 3 }],
  ["SKU-3", { name: "Monitor arm", price: 89, inStock: 0 }],
]);

export const orders = new Map([
  ["ORD-7", { sku: "SKU-1", trackingCode: "TRK-4471" }],
  ["ORD-8", { sku: "SKU-2", trackingCode: "TRK-9023" }],
]);

export const parcels = new Map([
  ["TRK-4471", { location: "Rotterdam depot", arrivesInDays: 2 }],
  ["TRK-9023", { location: "Out for delivery", arrivesInDays: 0 }],
]);

export const perEuro = { USD: 1.08, GBP: 0.85, JPY: 162 };

/** The loop reads `status` to tell a passing failure (429, 503) from a lasting one (404). */
export function httpError(status: number, message: string): Error {
  return Object.assign(new Error(message), { status });
}

export function find<Row>(table: Map<string, Row>, key: string): Row {
  const row = table.get(key);
  if (!row) throw httpError(404, `There is no ${key}. Try ${[...table.keys()].join(" or ")}.`);
  return row;
}

/** Simulated latency, so that calls take long enough to see on the timeline. */
export function latency(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
