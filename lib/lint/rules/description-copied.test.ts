import { taking, testRule } from "@/test-support/lint-rule";

const text = (description) => ({ type: "string", description });
const both = (a, b, description) => [taking({ [a]: text(description), [b]: text(description) })];

testRule("description-copied", {
  valid: [
    both("start", "end", "A date, as YYYY-MM-DD"),
    both("width", "height", "In pixels"),
    both("lat", "lon", "The latitude and longitude"),
    [taking({ q: text("Search query") }), taking({ query: text("Search query") }, {}, "moon")],
    ["delete_user: Remove an account"],
    ["remove_label: Update an issue by removing its label"],
    ["get_report: Creates a summary of the day"],
    ["add_note: Update the notebook"],
  ],
  invalid: [
    [
      both("owner", "repo", "The owner's login"),
      "warning: In `tide`, `repo` has the description of `owner`",
    ],
    [both("from", "to", "The departure station"), "`to` has the description of `from`"],
    [both("id", "parent_id", "The id of the parent"), "`id` has the description of `parent_id`"],
    [
      [
        taking({ price: text("The price, in cents") }, {}, "moon"),
        taking({ price: text("What it costs"), coupon: text("The price, in cents") }),
      ],
      "`coupon` has the description of `price`",
    ],
    [["delete_user: Creates an account"], "warning: `delete_user` is described as if to create"],
  ],
});
