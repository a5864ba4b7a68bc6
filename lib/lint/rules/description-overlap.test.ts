import { testRule } from "@/test-support/lint-rule";

testRule("description-overlap", {
  valid: [
    [
      "create_issue: Create an issue in a repository",
      "delete_issue: Delete an issue in a repository",
    ],
    [
      "get_issue: Get one issue of a repository by number",
      "list_issues: List the issues of a repository",
    ],
    [
      "draw_bar_chart: Draw a bar chart from a table",
      "draw_pie_chart: Draw a pie chart from a table",
    ],
    ["star_repo: Add a star to a repository", "unstar_repo: Take a star from a repository"],
    ["usd_to_eur: Convert USD to EUR", "eur_to_usd: Convert EUR to USD"],
    ["get_tide: High water at a port", "send_mail: Write to a customer"],
    [
      "notify_user: Send a message to the user. For staff use alert_user.",
      "alert_user: Send a message to the user now",
    ],
  ],
  invalid: [
    [
      ["get_customer: Get customer data", "search_customers: Search customer data"],
      /note: .* overlap: both mention "customer" and "data"/,
    ],
    [
      ["forecast: Weather outlook for a city by day", "climate: Daily weather outlook for a city"],
      "note",
    ],
  ],
});
