// Made-up records for the support desk. The seed is fixed, so every run sees the same ones.

let seed = 7;
function between(least: number, most: number): number {
  seed = (seed * 48271) % 2147483647;
  return least + (seed % (most - least + 1));
}

function dayOf(month: number): string {
  return new Date(Date.UTC(2026, month, between(1, 28))).toISOString().slice(0, 10);
}

export const seatPrices = { starter: 12, team: 29, enterprise: 59 };

const companies = [
  ["Acme Robotics", "enterprise", "Germany"],
  ["Bluebird Bakery", "starter", "France"],
  ["Cobalt Labs", "team", "Canada"],
  ["Driftwood Hotels", "enterprise", "Portugal"],
  ["Evergreen Freight", "team", "Canada"],
  ["Foxglove Studio", "starter", "Ireland"],
  ["Granite Insurance", "enterprise", "Germany"],
  ["Harbor Clinics", "team", "Australia"],
] as const;

export const customers = companies.map(([name, , country], index) => ({
  id: `cus_${101 + index}`,
  name,
  email: `billing@${name.split(" ")[0].toLowerCase()}.example.com`,
  country,
  churnRisk: ["low", "medium", "high"][between(0, 2)],
  customerSince: dayOf(index - 14),
}));

export const subscriptions = companies.map(([name, plan], index) => ({
  id: `sub_${201 + index}`,
  customer: name,
  plan: plan as keyof typeof seatPrices,
  seats: between(3, 60),
  status: "active",
  renewsOn: dayOf(13 + index),
}));

export const orders = Array.from({ length: 24 }, (_, index) => ({
  id: `ORD-${1001 + index}`,
  customer: customers[index % customers.length].name,
  item: ["Card reader", "Label printer", "Barcode scanner"][between(0, 2)],
  total: `$${between(2, 18) * 45}`,
  status: index < 14 ? "delivered" : index < 20 ? "shipped" : "pending",
  placedOn: dayOf(9 + Math.floor(index / 8)),
}));

export const invoices = Array.from({ length: 24 }, (_, index) => {
  const { customer, plan, seats } = subscriptions[index % subscriptions.length];
  return {
    id: `INV-${2001 + index}`,
    customer,
    amount: `$${seats * seatPrices[plan]}`,
    status: index >= 16 ? "open" : index >= 8 && index % 2 === 0 ? "overdue" : "paid",
    dueOn: dayOf(10 + Math.floor(index / 8)),
  };
});

export const metrics = {
  month: { churnRate: "1.3%", revenue: "$61,400", newSignups: 38, netRetention: "101%" },
  quarter: { churnRate: "4.2%", revenue: "$178,900", newSignups: 104, netRetention: "103%" },
  year: { churnRate: "15.1%", revenue: "$655,200", newSignups: 371, netRetention: "109%" },
};

function notFound(what: string): never {
  throw Object.assign(new Error(`There is no ${what}.`), { status: 404 });
}

export function findCustomer(key: string) {
  const wanted = key.toLowerCase();
  return (
    customers.find(
      ({ id, name, email }) =>
        id === wanted || email === wanted || name.toLowerCase().startsWith(wanted),
    ) ?? notFound(`customer "${key}"`)
  );
}

export function findSubscription(customerKey: string) {
  const { name } = findCustomer(customerKey);
  return subscriptions.find(({ customer }) => customer === name) ?? notFound("subscription");
}

export function findOrder(orderId: string) {
  return orders.find(({ id }) => id === orderId) ?? notFound(`order ${orderId}`);
}

export function filterRows<Row extends { customer: string; status: string }>(
  rows: Row[],
  { customer, status }: { customer?: string; status?: string },
): Row[] {
  const name = customer && findCustomer(customer).name;
  return rows.filter(
    (row) => (!name || row.customer === name) && (!status || row.status === status),
  );
}

/** Simulated latency, standing in for a database or an API. */
export function latency(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
