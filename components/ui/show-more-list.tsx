import { type ReactNode, useState } from "react";
import { Button } from "./button";

type Props = { label: string; firstCount: number; children: ReactNode[] };

/** Shows its first items, and twice as many after each click. */
export function ShowMoreList({ label, firstCount, children: items }: Props): ReactNode {
  const [count, setCount] = useState(firstCount);
  return (
    <ul aria-label={label} className="divide-y rounded-md border">
      {items.slice(0, count)}
      {items.length > count && (
        <li className="p-1.5">
          <Button variant="ghost" size="sm" onClick={() => setCount(count * 2)}>
            Show more ({items.length - count} left)
          </Button>
        </li>
      )}
    </ul>
  );
}
